import { CloseCode, type Room } from "@colyseus/sdk";
import type { GameInfo } from "./game-info.js";

const SILENCE_MS = 2250;
const CHECK_MS = 250;
const LEAVE_MS = 2000;

/** Closes a room's socket without waiting for the other end, and rejects its requests. The server keeps the seat. */
export function abandon(room: Room, reason: string): void {
  const { connection } = room;
  room.reconnection.enabled = false;
  // What still arrives would be decoded into a state that the SDK has torn down.
  connection.events.onmessage = undefined;
  // This is the only code for which the SDK reports the close at once.
  connection.close(CloseCode.MAY_TRY_RECONNECT, reason);
  // The `ws` package would keep a Node process alive for 30 s more, waiting for an answer.
  (connection.transport as { ws?: { terminate?(): void } }).ws?.terminate?.();
}

/** Gives up the seat if the socket is open. Resolves once it is closed, even if the server never answers. */
export async function leaveRoom(room: Room): Promise<void> {
  room.reconnection.enabled = false;
  if (!room.connection.isOpen) return;
  const timer = setTimeout(() => abandon(room, "The server did not answer."), LEAVE_MS);
  await room.leave();
  clearTimeout(timer);
}

/**
 * Abandons the socket when patches stop. Even a paused room sends them. It counts timer calls and not time, so that a
 * client that was itself stalled first reads what has arrived.
 */
export function abandonWhenSilent(room: Room, { tickRate, patchEvery }: GameInfo): void {
  const maxChecks = (SILENCE_MS + (1000 * patchEvery) / tickRate) / CHECK_MS;
  let checks = 0;
  const timer = setInterval(() => ++checks > maxChecks && abandon(room, "The server has gone silent."), CHECK_MS);
  room.onStateChange(() => (checks = 0));
  room.onLeave(() => clearInterval(timer));
}

/**
 * The SDK retries when a socket closes, but on Node 22 a socket that cannot connect only reports an error. This reports
 * that error to the SDK as a close, once.
 */
export function retryAfterRefusals(room: Room): void {
  room.onError(() => {
    if (!room.reconnection.isReconnecting || room.connection.isOpen) return;
    const { ws } = room.connection.transport as unknown as { ws?: { onclose: ((event: object) => void) | null } };
    const onclose = ws?.onclose;
    if (!onclose) return;
    ws.onclose = null;
    onclose({ code: 1006, reason: "" });
  });
}
