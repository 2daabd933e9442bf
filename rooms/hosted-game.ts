import { randomInt } from "node:crypto";
import { CANNOT_OPEN, type GameSource, type SavedRoom, type Session } from "../src/game/index.js";
import type { Rules } from "../src/world/index.js";
import { mapOf } from "../src/world/internal.js";

export interface RoomSettings {
  map?: string;
  npcs?: number;
  seed?: number;
  /** With none, nobody can inspect the game. */
  adminToken?: string;
  /** A folder for recordings. */
  record?: string;
  /** A folder or a Redis URL, in which rooms outlive the process. */
  state?: string;
  reconnectSeconds: number;
  maxViewEntities: number;
  maxNpcs: number;
}

/** A game folder as it is being served. A reload replaces `rules`, or fills `problems`. */
export interface HostedGame extends GameSource {
  rules: Rules;
  readonly sessions: Set<Session>;
}

/** The rules of a room of this map. One that is restored has its own map, so none is generated for it. */
export async function rulesOf(
  game: Rules,
  name: string | undefined,
  saved: SavedRoom | undefined,
  seed: number | undefined,
): Promise<Rules> {
  const map = mapOf(game, name);
  if (saved) return map?.rules ?? game;
  if (!map) throw new Error(`The game no longer has the map ${JSON.stringify(name)}.`);
  if (!map.generate) return map.rules;
  return map.generate(seed ?? randomInt(2 ** 31)).catch((cause: Error) => {
    throw new Error(`${CANNOT_OPEN} ${cause.message}`, { cause });
  });
}
