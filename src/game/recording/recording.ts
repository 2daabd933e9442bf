import { type GameData, hashFormat1, hashWorld } from "../../world/internal.js";

/** Format 1 has a weaker hash, and formats 1 and 2 have no `rulesVersion`. Only the latest is written. */
export const LATEST_FORMAT = 3;
/** NPCs of each kind in one tick's hash. Part of every format. */
export const HASHED_PER_KIND = 64;

export interface RecordingHeader {
  recording: "tickstate";
  format: number;
  /** Of the release that played it. */
  rulesVersion?: number;
  startedAt: string;
  seed: number;
  /** The secret of its random draws, unless they come from the seed. */
  key?: readonly number[];
  npcs?: number;
  /** Whether a replay needs the game's module. Code is never stored, so opening a recording never runs any. */
  hasCode: boolean;
  game: GameData;
  /** If it starts after its room did: the size of a saved world, which the next lines hold in base64. */
  startBytes?: number;
}

export function hashOf(format: number): typeof hashWorld {
  return format === 1 ? hashFormat1 : hashWorld;
}
