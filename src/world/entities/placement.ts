import type { Value } from "../../fsm/index.js";
import { fraction, mix } from "../../fsm/internal.js";
import type { Launch } from "../effects/effects.js";
import type { Pool } from "./pool.js";
import type { Spawn } from "../terrain/map.js";
import type { Point } from "../movement/movement.js";
import type { GameData } from "../rules.js";

const NPCS_IN_VIEW = 100;
const WIDEST_WORLD = 2 ** 30;
const DEFAULT_SCATTER = 128;
const GOLDEN_RATIO = 0.6180339887498949;

/** Where an entity starts, and as what. */
export interface Placement {
  /** An index into the game's spawns, or NO_SPAWN. */
  spawn: number;
  x: number;
  y: number;
  facing: number;
  waypoint: number;
  spawner?: number;
  team?: number;
  /** For a projectile. */
  launch?: Launch;
  /** Whether the room chose a player's team, and so may choose again. */
  isDealt?: boolean;
  /** Set on top of those of its spawn. */
  params?: Record<string, Value>;
}

/** How many times the map is repeated so that `npcs` leave about 100 in a view. */
export function copiesFor({ map, view, world }: GameData, npcs: number): number {
  if (world === "none") return 1;
  const [width, height] = [map.columns * map.tileWidth, map.rows * map.tileHeight];
  const perCopy = NPCS_IN_VIEW * (width / view.width) * Math.max(1, height / view.height);
  return Math.max(1, Math.min(Math.round(npcs / perCopy), Math.floor(WIDEST_WORLD / width)));
}

/** Spreads players evenly over the copies, however many come. The first gets the middle one. */
export function copyForPlayer(seat: number, copies: number): number {
  return Math.floor(((0.5 + seat * GOLDEN_RATIO) % 1) * copies);
}

/** Somewhere along the floor that a spawn patrols, in the copy at `origin`, so that a crowd does not stand in one spot. */
export function scatter(pool: Pool, spawn: Spawn, spawnIndex: number, origin: number, hash: number): Placement {
  const { movement, context } = pool;
  const x = origin + spawn.x;
  const y = movement.restingY(x, spawn.y);
  const span = spawn.path ?? [spawn.x - DEFAULT_SCATTER, spawn.x + DEFAULT_SCATTER];
  const leftmost = Math.max(0, Math.min(...span));
  const rightmost = Math.min(context.space.mapWidth - 1, Math.max(...span));
  const left = movement.clearWalk(x, y, -1, Math.max(0, spawn.x - leftmost));
  const right = movement.clearWalk(x, y, 1, Math.max(0, rightmost - spawn.x));
  const homeX = x - left + Math.floor(fraction(hash) * (left + right + 1));
  // The way is clear along the floor, but maybe not at the height of a spawn that is in the air.
  const landsInWall = movement.overlapsWall(homeX, movement.restingY(homeX, spawn.y));
  return {
    spawn: spawnIndex,
    x: homeX,
    y: landsInWall ? y : spawn.y,
    facing: hash & 1 ? 1 : -1,
    waypoint: (mix(hash, 1) >>> 0) % 8,
  };
}

/** Right at a spawn, in the copy at `origin`. */
export function placeAt({ x, y }: Spawn, spawnIndex: number, origin: number): Placement {
  return { spawn: spawnIndex, x: origin + x, y, facing: 1, waypoint: 0 };
}

export function placesByName({ places = [] }: Pick<GameData, "places">): Map<string, Point[]> {
  const byName = new Map<string, Point[]>();
  for (const { name, x, y } of places) {
    if (!byName.has(name)) byName.set(name, []);
    byName.get(name)!.push({ x: Math.round(x), y: Math.round(y) });
  }
  return byName;
}
