import { WebSocketTransport } from "@colyseus/ws-transport";
import { Server } from "colyseus";
import { WorkshopRoom } from "./room.js";

const server = new Server({ transport: new WebSocketTransport() });
server.define("workshop", WorkshopRoom);
await server.listen(2567, "127.0.0.1");
