import { fraction, mix } from "../fsm/run/random.js";
import type { Herd } from "./herd.js";
import type { GameData, Spawn } from "./rules.js";

const NPCS_IN_VIEW = 100;
const WIDEST_WORLD = 2 ** 30;
const DEFAULT_SCATTER = 128;
const GOLDEN_RATIO = 0.6180339887498949;

/** How many times the map is repeated so that `npcs` leave about 100 in a view. */
export function copiesFor({ map, view }: GameData, npcs: number): number {
  const [width, height] = [map.columns * map.tileWidth, map.rows * map.tileHeight];
  const perCopy = NPCS_IN_VIEW * (width / view.width) * Math.max(1, height / view.height);
  return Math.max(1, Math.min(Math.round(npcs / perCopy), Math.floor(WIDEST_WORLD / width)));
}

/** Spreads players evenly over the copies, however many come. The first gets the middle one. */
export function copyForPlayer(seat: number, copies: number): number {
  return Math.floor(((0.5 + seat * GOLDEN_RATIO) % 1) * copies);
}

/** Adds an NPC somewhere along the floor that its spawn patrols, so that a crowd does not stand in one spot. */
export function scatter(herd: Herd, spawn: Spawn, spawnIndex: number, origin: number, hash: number): void {
  const { physics } = herd;
  const x = origin + spawn.x;
  const y = spawn.y + physics.toFloor(x, spawn.y, 1 << 30);
  const span = spawn.path ?? [spawn.x - DEFAULT_SCATTER, spawn.x + DEFAULT_SCATTER];
  const reach = (direction: number, most: number) =>
    physics.toLedge(x, y, direction, physics.toWall(x, y, direction, most));
  const left = reach(-1, Math.max(0, spawn.x - Math.max(0, Math.min(...span))));
  const right = reach(1, Math.max(0, Math.min(physics.terrain.mapWidth - 1, Math.max(...span)) - spawn.x));
  const homeX = x - left + Math.floor(fraction(hash) * (left + right + 1));
  herd.add(spawnIndex, homeX, hash & 1 ? 1 : -1, (mix(hash, 1) >>> 0) % 8);
}
