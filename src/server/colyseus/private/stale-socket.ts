import type { Room } from "@colyseus/core";
import type { WebSocket } from "ws";

/**
 * A client can reconnect before its old socket is known to be dead. Colyseus then makes it wait until the old one has
 * missed its pings, up to nine seconds. `hasReservedSeat` is the first call that sees the new socket's token, so the old
 * socket is ended from there.
 */
export function endStaleSocketsOnReconnect(room: Pick<Room, "clients" | "hasReservedSeat">): void {
  const hasReservedSeat = room.hasReservedSeat.bind(room);
  room.hasReservedSeat = (sessionId, token) => {
    const stale = room.clients.getById(sessionId);
    if (token && stale?.reconnectionToken === token) setImmediate(() => (stale.ref as WebSocket).terminate());
    return hasReservedSeat(sessionId, token);
  };
}
