import { WebSocket } from "ws";

// Colyseus reads the global `WebSocket.OPEN` on every reconnection, and Node 20 has no such global.
globalThis.WebSocket ??= WebSocket as never;
