import fc from "fast-check";
import { between, choice, upTo } from "./properties.js";

const TILES = { empty: 0, solid: 1, platform: 2 };

/** A floor, and blocks drawn over it. An empty one may cut a pit. */
export const arbitraryMap = fc
  .record({
    columns: between(6, 40),
    rows: between(4, 9),
    tileWidth: fc.constantFrom(32, 16, 50),
    tileHeight: fc.constantFrom(32, 16, 50),
    blocks: upTo(
      8,
      fc.record({
        tile: fc.constantFrom(...Object.values(TILES)),
        column: choice,
        rise: choice,
        width: between(1, 6),
        height: between(1, 3),
      }),
    ),
  })
  .map(({ blocks, ...size }) => {
    const { columns, rows } = size;
    const cells = new Array(columns * rows).fill(TILES.empty).fill(TILES.solid, columns * (rows - 1));
    for (const { tile, column, rise, width, height } of blocks) {
      const [left, top] = [column % columns, rows - 1 - (rise % rows)];
      for (let row = top; row < Math.min(rows, top + height); row++)
        cells.fill(tile, row * columns + left, row * columns + Math.min(columns, left + width));
    }
    const runs = [];
    for (const tile of cells) {
      if (runs.at(-2) === tile) runs[runs.length - 1]++;
      else runs.push(tile, 1);
    }
    return { ...size, runs };
  });

/** Whether a body overlaps a solid tile or an end of the map. It shares no code with the world's own collision. */
export function wallTest({ world, map: { columns, rows, tileWidth, tileHeight, runs } }) {
  const cells = runs.flatMap((tile, i) => (i % 2 ? [] : new Array(runs[i + 1]).fill(tile)));
  return ({ width, height }, x, y) => {
    const [left, right] = [x - Math.ceil(width / 2), x + Math.ceil(width / 2)];
    if (left < 0 || right > columns * tileWidth) return true;
    if (world === "top" && (y - height < 0 || y > rows * tileHeight)) return true;
    for (let row = Math.max(0, Math.floor((y - height) / tileHeight)); row < rows && row * tileHeight < y; row++) {
      for (let column = Math.floor(left / tileWidth); column * tileWidth < right; column++)
        if (cells[row * columns + column] === TILES.solid) return true;
    }
    return false;
  };
}

/** The points where a body of this kind is clear of walls, lowest first. */
export function clearSpots(game, kind) {
  const { map } = game;
  const isInWall = wallTest(game);
  const spots = [];
  for (let row = map.rows - 1; row >= 0; row--) {
    for (let x = 5; x < map.columns * map.tileWidth; x += 37) spots.push({ x, y: row * map.tileHeight });
  }
  return spots.filter(({ x, y }) => !isInWall(kind, x, y));
}
