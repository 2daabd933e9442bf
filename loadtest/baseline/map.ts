// The arena's own map, repeated to the right as far as the room is wide.
import { readFileSync } from "node:fs";
import { t } from "@colyseus/schema";
import { NPC_COUNT } from "./settings.js";

interface MapObject {
  id: number;
  type: string;
  x: number;
  y: number;
  width: number;
  height: number;
  polyline?: { x: number }[];
  properties?: { name: string; value: number }[];
}

export interface Post {
  kind: string;
  x: number;
  y: number;
  /** The ends of its patrol. */
  path: [number, number];
  /** Where it notices players. */
  zone: MapObject | undefined;
}

const map = JSON.parse(readFileSync(new URL("../../../rooms/arena/map.tmj", import.meta.url), "utf8"));
const tiles = Uint8Array.from(map.layers[0].data);
const objects: MapObject[] = map.layers[1].objects;
const [WALL, EMPTY] = [1, 0];
const COLUMNS: number = map.width;
const DEFAULT_PATROL = 128;
/** As in the arena, where that leaves about 100 in a view. */
const NPCS_A_COPY = 200;

export const TILE: number = map.tilewidth;
export const MAP_WIDTH = COLUMNS * TILE;
export const COPIES = Math.max(1, Math.round(NPC_COUNT / NPCS_A_COPY));
export const WORLD_WIDTH = COPIES * MAP_WIDTH;
export const START = objects.find(({ type }) => type === "player")!;
export const POSTS = objects.filter(({ type }) => !["player", "path", "zone"].includes(type)).map(readPost);

/** An `x` is sent in whole pixels, and in the narrowest type that holds the room's width. */
export function xType() {
  return WORLD_WIDTH < 2 ** 16 ? t.uint16() : t.uint32();
}

function readPost({ type, x, y, properties = [] }: MapObject): Post {
  const linked = (name: string) => objects.find(({ id }) => id === properties.find((one) => one.name === name)?.value);
  const line = linked("path");
  const [left, right] = line?.polyline!.map((point) => line.x + point.x) ?? [x - DEFAULT_PATROL, x + DEFAULT_PATROL];
  return { kind: type, x, y, path: [left, right], zone: linked("zone") };
}

function tileAt(x: number, y: number): number {
  return y < 0 ? EMPTY : tiles[Math.floor(y / TILE) * COLUMNS + (Math.floor(x / TILE) % COLUMNS)];
}

export function isWall(x: number, y: number): boolean {
  return x < 0 || tileAt(x, y) === WALL;
}

/** A wall, or a platform that can be jumped through from below. */
export function isFloor(x: number, y: number): boolean {
  return tileAt(x, y) !== EMPTY;
}
