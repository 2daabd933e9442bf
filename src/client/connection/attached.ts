import type { Room } from "@colyseus/sdk";
import type { Game } from "../game.js";

/** The game of each room that `attach` has been given. */
export const attached = new WeakMap<Room, Promise<Game>>();

/** A room with no socket, of which `attach` makes this game. With it a bot can play a world directly. */
export function standIn(game: Game): Room {
  const room = {} as Room;
  attached.set(room, Promise.resolve(game));
  return room;
}
