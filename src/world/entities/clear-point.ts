import type { WorldContext } from "../context.js";
import { type Movement, type Point, Style } from "../movement/movement.js";
import { boxAround, boxAt, entry, HAIR, overlap } from "../spatial/geometry.js";
import type { Box, TileMap } from "../terrain/map.js";
import { rayToWall } from "../terrain/rays.js";

/** How far, and in what steps, a point that is inside a wall is moved to be clear of it. */
const MAX_NUDGE = 256;
const NUDGE = 4;

/**
 * Where to put the feet of a body that is wanted at a point, so that it is in no wall. It never ends up with a wall
 * between it and `origin`. Undefined if there is no room.
 */
export function clearPoint(
  { space, past }: WorldContext,
  movement: Movement,
  wanted: Point,
  origin = wanted,
): Point | undefined {
  // The pixel above the feet stands for each point.
  const from = { x: origin.x, y: origin.y - 1 };
  const pixel = { left: from.x, right: from.x + 1, top: from.y, bottom: from.y + 1 };
  if (past.throughWalls || movement.style === Style.Fixed || space.terrain.overlaps(pixel))
    return outOfWall(movement, wanted);

  // A solid entity does not stop what starts inside it, such as what a chest spawns.
  const { blocks, terrain } = space;
  const blocksIn = (box: Box) => blocks.within(box).filter((block) => !overlap(block, pixel));
  const [dx, dy] = [wanted.x - origin.x, wanted.y - origin.y];
  const share = blocksIn(boxAround(from, dx, dy, 1)).reduce(
    (first, block) => Math.min(first, entry(from.x + 0.5, from.y + 0.5, dx, dy, block, 0)),
    rayToWall(terrain, from.x, from.y, dx, dy, 1),
  );
  const short = share > 1 ? 1 : Math.max(0, share - HAIR / Math.max(Math.abs(dx), Math.abs(dy)));
  const end = { x: Math.floor(from.x + 0.5 + dx * short), y: Math.floor(from.y + 0.5 + dy * short) + 1 };
  const fitsMap = ({ x, y }: Point) => !movement.overlapsWall(x, y);
  const isClear = (point: Point) => fitsMap(point) && blocksIn(boxAt(movement, point.x, point.y)).length === 0;
  const near = (point: Point, fits: typeof isClear) =>
    fits(point) ? { x: point.x, y: point.y } : placesAround(terrain.map, movement, point).find(fits);
  // Anyone inside a solid entity may walk out, so that is better than nowhere.
  return near(end, isClear) ?? near(origin, isClear) ?? near(origin, fitsMap);
}

/**
 * These feet, and then the nearest places that line an edge of the body up with an edge of a tile. Each has the pixel above
 * these feet in its box, so one that is clear is on that pixel's side of every wall.
 */
function placesAround({ tileWidth, tileHeight }: TileMap, { halfWidth, height }: Movement, { x, y }: Point): Point[] {
  const xs = [
    x,
    ...edgesIn(x - 2 * halfWidth + 1, x, tileWidth).map((left) => left + halfWidth),
    ...edgesIn(x + 1, x + 2 * halfWidth, tileWidth).map((right) => right - halfWidth),
  ];
  const ys = [
    y,
    ...edgesIn(y - height, y - 1, tileHeight).map((top) => top + height),
    ...edgesIn(y, y + height - 1, tileHeight),
  ];
  const offset = (point: Point) => Math.abs(point.x - x) + Math.abs(point.y - y);
  return xs.flatMap((atX) => ys.map((atY) => ({ x: atX, y: atY }))).sort((a, b) => offset(a) - offset(b));
}

/** The multiples of `size` from `first` to `last`. */
function edgesIn(first: number, last: number, size: number): number[] {
  const edges = [];
  for (let edge = Math.ceil(first / size) * size + 0; edge <= last; edge += size) edges.push(edge);
  return edges;
}

/** This point or, if a body there would be in a wall, the nearest clear one straight up, across or down. */
function outOfWall(movement: Movement, { x, y }: Point): Point | undefined {
  if (!movement.overlapsWall(x, y)) return { x, y };
  for (let pixels = NUDGE; pixels <= MAX_NUDGE; pixels += NUDGE) {
    const points = [
      { x, y: y - pixels },
      { x: x - pixels, y },
      { x: x + pixels, y },
      { x, y: y + pixels },
    ];
    const clear = points.find((point) => !movement.overlapsWall(point.x, point.y));
    if (clear) return clear;
  }
  return undefined;
}
