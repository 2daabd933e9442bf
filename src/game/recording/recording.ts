import type { World } from "../../world/index.js";
import { type GameData, hashFormat1, hashWorld } from "../../world/internal.js";

/** The formats differ in their hash. */
const HASHES = new Map([
  [1, hashFormat1],
  [2, hashWorld],
]);

export const LATEST_FORMAT = HASHES.size;
/** NPCs of each kind in one tick's hash. Part of both formats. */
export const HASHED_PER_KIND = 64;

export interface RecordingHeader {
  recording: "tickstate";
  format: number;
  startedAt: string;
  seed: number;
  npcs?: number;
  /** Whether a replay needs the game's module. Code is never stored, so opening a recording never runs any. */
  hasCode: boolean;
  /** It has the edition. */
  game: GameData;
  /** Format 2 alone, if it starts after its room did: the size of a saved world, which the next lines hold in base64. */
  startBytes?: number;
}

export type Hash = (world: World, mostOfEachKind?: number) => number;

/** A game of edition 1 is recorded as it always was, so that every release replays it. */
export function formatFor({ edition = 1 }: GameData): number {
  return edition === 1 ? 1 : LATEST_FORMAT;
}

export function hashOf(format: number): Hash | undefined {
  return HASHES.get(format);
}
