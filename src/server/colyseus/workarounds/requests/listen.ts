import { once } from "node:events";
import type { Server as HttpServer } from "node:http";
import type { Server } from "@colyseus/core";

/**
 * When the port cannot be opened, Colyseus prints the error and the promise of its `listen` never settles.
 * This rejects with Node's error instead, and prints nothing.
 */
export async function listenOrThrow(server: Server, http: HttpServer, port: number, address: string): Promise<void> {
  const printers = http.listeners("error") as (() => void)[];
  http.removeAllListeners("error");
  await Promise.all([server.listen(port, address), once(http, "listening")]);
  for (const printer of printers) http.on("error", printer);
}
