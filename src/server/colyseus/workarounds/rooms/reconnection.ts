import type { Client, Room } from "@colyseus/core";
import { wrapMethod } from "../wrap-method.js";

/**
 * `allowReconnection` returns a rejected promise if the room is closing or the client never finished joining.
 * Rooms commonly ignore the result, which makes it an unhandled rejection. A room that awaits it still sees it.
 */
export function handleReconnectionRejections(room: Room): void {
  wrapMethod(room, "allowReconnection", (allow, client: Client, seconds: number) => {
    const reconnection = allow(client, seconds) as Promise<Client>;
    reconnection.catch(() => {});
    return reconnection;
  });
}
