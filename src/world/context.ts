import type { Edition } from "./editions.js";
import type { Effect } from "./effects.js";
import type { Spawn } from "./map.js";
import type { Space } from "./movement.js";

export type Change =
  | "added"
  | "removed"
  /** It is watched and was stepped, so its motion, hp or fault may have changed. All others go on as they were. */
  | "stepped"
  /** It was put somewhere without moving there. */
  | "teleported"
  /** Something outside it changed it: a blow, an edit or tuning. */
  | "affected";

/** What entities need of the world around them. A predicting client makes one too. */
export interface WorldContext {
  tickRate: number;
  edition: Edition;
  space: Space;
  spawns: Spawn[];
  /** Takes what an entity does to others. */
  enqueue(effect: Effect): void;
  report(ref: number, change: Change): void;
}
