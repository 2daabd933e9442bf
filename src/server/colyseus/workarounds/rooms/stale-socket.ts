import type { Room } from "@colyseus/core";
import type { WebSocket } from "ws";
import { wrapMethod } from "../wrap-method.js";

/**
 * A client can reconnect before its old socket is known to be dead. Colyseus then makes it wait until the old one has
 * missed its pings, up to nine seconds. `hasReservedSeat` is the first call that sees the new socket's token, so the old
 * socket is ended from there.
 */
export function endStaleSocketsOnReconnect(room: Room): void {
  wrapMethod(room, "hasReservedSeat", (hasReservedSeat, sessionId: string, token?: string) => {
    const stale = room.clients.getById(sessionId);
    if (token && stale?.reconnectionToken === token) setImmediate(() => (stale.ref as WebSocket).terminate());
    return hasReservedSeat(sessionId, token);
  });
}
