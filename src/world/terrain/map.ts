/* A map as plain data. Lengths are whole pixels, with y pointing down. */

import type { Value } from "../../fsm/index.js";

export const enum Tile {
  Empty,
  Solid,
  /** Stood on from above, passed through from below and the sides. */
  Platform,
}

export interface TileMap {
  columns: number;
  rows: number;
  tileWidth: number;
  tileHeight: number;
  /** Row by row, as pairs of a tile (0 empty, 1 solid, 2 platform) and how many of it. */
  runs: number[];
}

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** A named object of the map, as the point where feet would be. */
export interface Place {
  name: string;
  x: number;
  y: number;
  /** Those of a line, or the corners of a polygon or a rectangle. */
  points?: [x: number, y: number][];
  /** Whether those enclose it. */
  isArea?: boolean;
}

/** Where an entity starts and respawns, by the middle of its feet. */
export interface Spawn {
  /** A kind; a team, for its players; or `player`, for players of any kind. */
  kind: string;
  /** Of its object in the map. `send` reaches its NPC by it. */
  name?: string;
  x: number;
  y: number;
  /** The x of each patrol point. */
  path?: number[];
  /** In a world seen from above, the y of each. */
  pathY?: number[];
  zone?: Box;
  params?: Record<string, Value>;
}
