import type { Body } from "../entities/body.js";
import type { Pool } from "../entities/pool.js";
import type { Point } from "../movement/movement.js";
import type { Space } from "../movement/space.js";

/** Where a point that moves by `dx` and `dy` ends: there, or in the first pixel of a wall. It passes the entities in `passes`. */
export function trace({ terrain, blocks }: Space, { x, y }: Point, dx: number, dy: number, passes: number[]): Point {
  if (dy === 0 && blocks.isEmpty) {
    const direction = dx < 0 ? -1 : 1;
    return { x: x + direction * terrain.toWall(x, y, y + 1, direction, Math.abs(dx)), y };
  }
  const { tileWidth, tileHeight } = terrain.map;
  const isWall = (column: number, row: number) => {
    const [left, top] = [column * tileWidth, row * tileHeight];
    const tile = { left, top, right: left + 1, bottom: top + 1 };
    return terrain.overlaps(tile) || (!blocks.isEmpty && blocks.within(tile).some(({ ref }) => !passes.includes(ref)));
  };
  let column = Math.floor(x / tileWidth);
  let row = Math.floor(y / tileHeight);
  if (isWall(column, row)) return { x, y };
  const steps = Math.max(Math.abs(dx), Math.abs(dy));
  for (let step = 1; step <= steps; step++) {
    const atX = x + Math.trunc((dx * step) / steps);
    const atY = y + Math.trunc((dy * step) / steps);
    const nextColumn = Math.floor(atX / tileWidth);
    const nextRow = Math.floor(atY / tileHeight);
    if (nextColumn === column && nextRow === row) continue;
    if (isWall(nextColumn, nextRow)) return { x: atX, y: atY };
    // Two walls that touch only at a corner leave no gap.
    if (isWall(nextColumn, row) && isWall(column, nextRow)) return { x: atX, y: row * tileHeight };
    [column, row] = [nextColumn, nextRow];
  }
  return { x: x + dx, y: y + dy };
}

/** With `sightAtFeet`, a target was visible if the point just above its feet was. */
export function seesFeet({ ref, target, targetX, targetDy, x, y }: Body, { kind, context }: Pool): boolean {
  const from = { x, y: y - Math.ceil(kind.height / 2) };
  const to = { x: targetX, y: y + targetDy - Math.ceil(Math.min(kind.height / 2, 8)) };
  const end = trace(context.space, from, to.x - x, to.y - from.y, [ref, target]);
  return end.x === to.x && end.y === to.y;
}
