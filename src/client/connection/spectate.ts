import type { TypedRules } from "../../protocol/index.js";
import type { Game } from "../game.js";
import type { AnyRules } from "../types.js";
import { connect } from "./connect.js";

/** A Game that only watches. It has no player, so it has no `me` and sends nothing. */
export type Spectator<Rules extends TypedRules = AnyRules> = Omit<Game<Rules>, "me" | "predicted" | "send" | "fire">;

/**
 * Watches a room of any game, full or locked or not. `authToken` is as for `connect`, and any other option goes to the
 * server with the join.
 */
export async function spectate<Rules extends TypedRules = AnyRules>(
  url: string,
  roomId: string,
  options: { authToken?: string; [joinOption: string]: unknown } = {},
): Promise<Spectator<Rules>> {
  if (!roomId) throw new TypeError("spectate needs the id of a room, which a player's client has as game.room.roomId.");
  return connect<Rules>(url, "", { ...options, roomId, spectate: true });
}
