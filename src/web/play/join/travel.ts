import type { Game } from "../../../client/index.js";
import { addressOf } from "./site.js";

/** Calls `listener` whenever the player has come to another room. A reconnection to the same one does not count. */
export function onArrival(game: Game, listener: () => void): void {
  let { roomId } = game.room;
  game.onStatus((status) => {
    if (status !== "playing" || game.room.roomId === roomId) return;
    roomId = game.room.roomId;
    listener();
  });
}

/** Takes a room that the player is not in out of the address, so that a reload does not ask for it. */
export function updateAddress({ room }: Game): void {
  const named = new URLSearchParams(location.search).get("room");
  if (named && named !== room.roomId)
    history.replaceState(null, "", addressOf({ game: room.name }).href + location.hash);
}
