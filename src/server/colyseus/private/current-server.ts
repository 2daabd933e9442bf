import type { Server as HttpServer } from "node:http";
import { Server } from "@colyseus/core";

/** A room has no reference to its server. Colyseus allows one a process, and keeps the latest here. */
export function currentServer(): Server | undefined {
  return Server.current;
}

/** A server that was given no transport loads one in the background, and only a protected field says when it has. */
export async function httpServerOf(server: Server): Promise<HttpServer | undefined> {
  return (await server["_onTransportReady"]).server as HttpServer | undefined;
}
