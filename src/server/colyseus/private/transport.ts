import type { Server as HttpServer } from "node:http";
import type { Server } from "@colyseus/core";
import type { WebSocketServer } from "ws";

/** The WebSocket transport has no hook for a new socket, so this reads its protected `wss`. Others have no `wss`. */
export function transportServers(server: Server): { http?: HttpServer; sockets?: WebSocketServer } {
  const transport = server.transport as { server?: HttpServer; wss?: WebSocketServer } | undefined;
  return { http: transport?.server, sockets: transport?.wss };
}
