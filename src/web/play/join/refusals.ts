import { ErrorCode } from "@colyseus/sdk";
import { TravelCode } from "../../../protocol/internal.js";
import type { RecoveryAction } from "./restart.js";
import { Unreachable } from "./site.js";

const TOO_MANY_REQUESTS = 429;
const FULL_ROOM = /^The room is full|is locked$|is already full\.$/;
/** How browsers, and the SDK after them, word a request that got no answer. */
const NO_ANSWER = /failed to fetch|load failed|networkerror|network error/i;

export class NoSuchGame extends Error {}

/** Whether the room that was asked for has ended or is full. Colyseus gives both one code. */
export function isRoomUnavailable(error: Error): boolean {
  return (error as { code?: unknown }).code === ErrorCode.MATCHMAKE_INVALID_ROOM_ID;
}

export function isUnknownGuest(error: Error): boolean {
  return (error as { code?: unknown }).code === TravelCode.UnknownGuest;
}

/** Whether the character cannot be played, however often it is tried. */
export function isCharacterLost(error: Error): boolean {
  return isUnknownGuest(error) || (error as { code?: unknown }).code === TravelCode.Damaged;
}

/** Why a join failed, for a player. */
export function explain(error: Error): string {
  const { message, code } = error as Error & { code?: unknown };
  if (FULL_ROOM.test(message) && isRoomUnavailable(error)) return "That room is full, or locked against new players.";
  if (isRoomUnavailable(error)) return "That room has ended.";
  if (isUnknownGuest(error)) return "The server does not have this character. It may have been deleted.";
  if (code === TravelCode.Damaged) return `${message} Give that to whoever runs the server, who can restore it.`;
  if (code === TOO_MANY_REQUESTS) return "The server is full for your network. Try again shortly.";
  if (error instanceof Unreachable || !message || NO_ANSWER.test(message)) return "The server cannot be reached.";
  return withoutLimitName(message);
}

/** Removes the sentence that names a server's limit, which is meant for the operator. */
export function withoutLimitName(message: string): string {
  return message.replace(/ ?Past the limit .*/, "") || "The server has closed the connection.";
}

/** `watch` is the room that was asked for, if it takes spectators. */
export function recoveryActionsFor(error: Error, watch?: string): RecoveryAction[] {
  const query = new URLSearchParams(location.search);
  const game = query.get("game");
  if (error instanceof NoSuchGame) return [{ label: "Play another game", plan: {} }];
  const another = { label: "Join another room", plan: { game: game ?? undefined } };
  const isForOneRoom = query.has("room") || query.has("watch");
  if (!isRoomUnavailable(error)) return [{ label: "Try again" }, ...(isForOneRoom ? [another] : [])];
  if (!FULL_ROOM.test(error.message)) return [another];
  return [...(watch ? [{ label: "Watch", plan: { ...another.plan, watch } }] : []), { label: "Try again" }, another];
}
