import type { Cipher, Job } from "../fsm/internal.js";
import type { PastRules } from "./past/rules.js";
import type { Names } from "./behaviour/names.js";
import type { Neighbor } from "./behaviour/neighbor.js";
import type { Effect } from "./effects/effects.js";
import type { Body } from "./entities/body.js";
import type { Entity } from "./entities/entity.js";
import type { Pool } from "./entities/pool.js";
import type { Atlas } from "./terrain/atlas.js";
import type { Spawn } from "./terrain/map.js";
import type { Point } from "./movement/movement.js";
import type { Others } from "./others/others.js";
import type { Paths } from "./navigation/paths.js";
import type { Space } from "./movement/space.js";

export type Change =
  | "added"
  | "removed"
  /** It is watched and was stepped, so its motion, hp or fault may have changed. All others go on as they were. */
  | "stepped"
  /** It was put somewhere without moving there. */
  | "teleported"
  /** Something that its client cannot foresee changed it, such as a blow, an edit or tuning. */
  | "affected";

/** What entities need of the world around them. A predicting client makes one too. */
export interface WorldContext {
  tickRate: number;
  /** Whether this is a client's, which has one player and nobody else. */
  isPrediction: boolean;
  /** All false, unless an earlier release's play is being replayed. */
  past: PastRules;
  /** The room's secret, from which all keys for random draws come. Without one, draws come from seeds. */
  secret: Cipher | undefined;
  space: Space;
  paths: Paths;
  /** Whether players point at the world, and so have the senses for that. */
  hasPointer: boolean;
  isPlayer(ref: number): boolean;
  spawns: Spawn[];
  teams: string[];
  /** The names of the game's kinds, tables of kinds and teams. */
  groups: Set<string>;
  /** Undefined on a predicting client, and where no machine reads others. */
  others: Others | undefined;
  /** The map's named objects, in one copy of it. */
  places: Map<string, Point[]>;
  atlas: Atlas;
  /** The game's own actions that a predicting client runs too. */
  sharedActions: Set<string>;
  /** Takes what an entity does to others. */
  enqueue(effect: Effect): void;
  report(ref: number, change: Change): void;
  /** How many moments in the past the blows of a frame with this moment are judged. */
  lagOf(moment: number | undefined): number;
  byRef(ref: number): Entity | undefined;
  /** The others whose feet are within `radius` of a body's, nearest first. */
  near(body: Body, team: number, radius: number, group: string | undefined): Neighbor[];
  /** From now on, updates the position of the entity's `keptTarget` in each tick. */
  keepTarget(ref: number): void;
  /** Checks the names that a game's code gives. A predicting client knows too few of them. */
  names: Names | undefined;
  /** The index of the spawn at which a player starts once it is on this team, if that changes. */
  startFor(player: Pool, team: number): number | undefined;
  resolveTarget(pool: Pool, id: number): void;
  startTask(pool: Pool, job: Job): void;
}
