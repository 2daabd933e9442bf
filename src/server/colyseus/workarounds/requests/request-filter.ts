import type { IncomingMessage, Server, ServerResponse } from "node:http";
import type { Duplex } from "node:stream";

/** Each either answers the request itself, or calls `proceed` to hand it to the server's listeners. */
export interface RequestFilter {
  request(request: IncomingMessage, response: ServerResponse, proceed: () => void): void;
  upgrade(request: IncomingMessage, socket: Duplex, proceed: () => void): void;
}

/**
 * Colyseus puts its router ahead of all other listeners, and one Node listener cannot stop the next.
 * So the only place to refuse a request is the server's `emit`.
 */
export function filterRequests(server: Server, filter: RequestFilter): void {
  const emit = server.emit.bind(server) as (event: string, ...args: unknown[]) => boolean;
  server.emit = (event: string, ...args: unknown[]) => {
    const proceed = () => emit(event, ...args);
    if (event === "request") filter.request(args[0] as IncomingMessage, args[1] as ServerResponse, proceed);
    else if (event === "upgrade") filter.upgrade(args[0] as IncomingMessage, args[1] as Duplex, proceed);
    else return proceed();
    return true;
  };
}
