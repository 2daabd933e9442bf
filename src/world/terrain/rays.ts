import { boxAround, entry, padded } from "../spatial/geometry.js";
import type { Blocks } from "./blocks.js";
import { Tile } from "./map.js";
import type { Terrain } from "./terrain.js";

/* Sight, shots, strikes and spawns all meet walls through these. A ray starts in the centre of a pixel. */

interface Walls {
  terrain: Terrain;
  blocks: Blocks;
}

/** After how many lengths of `dx` and `dy` a ray enters a wall of the map. Infinity if it has not by `max`. */
export function rayToWall(terrain: Terrain, x: number, y: number, dx: number, dy: number, max: number): number {
  const { tileWidth, tileHeight } = terrain.map;
  const across = dx < 0 ? -1 : 1;
  const down = dy < 0 ? -1 : 1;
  const runX = Math.abs(dx);
  const runY = Math.abs(dy);
  let column = Math.floor(x / tileWidth) | 0;
  let row = Math.floor(y / tileHeight) | 0;
  // The pixels to the next column and row. They are halves, so their products with whole runs are exact.
  let toColumn = dx < 0 ? x + 0.5 - column * tileWidth : (column + 1) * tileWidth - x - 0.5;
  let toRow = dy < 0 ? y + 0.5 - row * tileHeight : (row + 1) * tileHeight - y - 0.5;
  let share = 0;
  while (terrain.tile(column, row) !== Tile.Solid) {
    const order = toColumn * runY - toRow * runX;
    share = order < 0 ? toColumn / runX : toRow / runY;
    if (!(share <= max)) return Infinity;
    // Two walls that touch only at a corner leave no gap.
    if (
      order === 0 &&
      terrain.tile(column + across, row) === Tile.Solid &&
      terrain.tile(column, row + down) === Tile.Solid
    )
      return share;
    if (order <= 0) {
      column += across;
      toColumn += tileWidth;
    }
    if (order >= 0) {
      row += down;
      toRow += tileHeight;
    }
  }
  return share;
}

/** The share of its way at which a line enters a solid entity, other than those with these two refs; or Infinity. */
export function rayToBlock(blocks: Blocks, x: number, y: number, dx: number, dy: number, one = 0, other = 0): number {
  if (blocks.isEmpty) return Infinity;
  let first = Infinity;
  for (const block of blocks.within(padded(boxAround({ x, y }, dx, dy, 0), 1, 1))) {
    if (block.ref !== one && block.ref !== other) first = Math.min(first, entry(x + 0.5, y + 0.5, dx, dy, block, 0));
  }
  return first;
}

/** Whether no wall is between two pixels. The solid entities with the refs `one` and `other` do not count. */
export function isClearLine(walls: Walls, x: number, y: number, toX: number, toY: number, one = 0, other = 0): boolean {
  return (
    rayToWall(walls.terrain, x, y, toX - x, toY - y, 1) === Infinity &&
    rayToBlock(walls.blocks, x, y, toX - x, toY - y, one, other) === Infinity
  );
}
