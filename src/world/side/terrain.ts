import { Tile, type TileMap } from "../map.js";

/** What falls out of the map comes to rest this many rows below it. */
const PIT_ROWS = 3;

function unpackTiles({ columns, rows, runs }: TileMap): Uint8Array {
  const cells = new Uint8Array(columns * rows);
  let start = 0;
  for (let i = 0; i < runs.length; i += 2) {
    cells.fill(runs[i], start, start + runs[i + 1]);
    start += runs[i + 1];
  }
  return cells;
}

const unpacked = new WeakMap<TileMap, Uint8Array>();

/** The map, repeated side by side, with a wall at each end and open sky. */
export class Terrain {
  readonly mapWidth: number;
  readonly width: number;
  readonly height: number;
  readonly pitY: number;
  private readonly cells: Uint8Array;

  constructor(
    readonly map: TileMap,
    readonly copies: number,
  ) {
    this.cells = unpacked.get(map) ?? unpackTiles(map);
    unpacked.set(map, this.cells);
    this.mapWidth = map.columns * map.tileWidth;
    this.width = this.mapWidth * copies;
    this.height = map.rows * map.tileHeight;
    this.pitY = this.height + PIT_ROWS * map.tileHeight;
  }

  tile(column: number, row: number): Tile {
    const { columns, rows } = this.map;
    if (column < 0 || column >= columns * this.copies || row >= rows + PIT_ROWS) return Tile.Solid;
    return row < 0 || row >= rows ? Tile.Empty : this.cells[row * columns + (column % columns)];
  }

  /** How many pixels from `x` on, going in `direction`, are clear of walls between `top` and `bottom`; at most `most`. */
  toWall(x: number, top: number, bottom: number, direction: number, most: number): number {
    const { tileWidth, tileHeight } = this.map;
    const firstRow = Math.floor(top / tileHeight);
    const lastRow = Math.floor((bottom - 1) / tileHeight);
    for (let column = Math.floor(x / tileWidth), gap = 0; gap < most; column += direction) {
      for (let row = firstRow; row <= lastRow; row++) if (this.tile(column, row) === Tile.Solid) return gap;
      gap = direction > 0 ? (column + 1) * tileWidth - x : x + 1 - column * tileWidth;
    }
    return most;
  }

  /** How many pixels from `x` on have floor at height `y`; at most `most`. */
  toLedge(x: number, y: number, direction: number, most: number): number {
    const { tileWidth, tileHeight } = this.map;
    const row = Math.floor(y / tileHeight);
    for (let column = Math.floor(x / tileWidth), gap = 0; gap < most; column += direction) {
      if (this.tile(column, row) === Tile.Empty) return gap;
      gap = direction > 0 ? (column + 1) * tileWidth - x : x + 1 - column * tileWidth;
    }
    return most;
  }

  /** Like `toLedge`, but a gap that `x` is already over does not count. */
  toNextLedge(x: number, y: number, direction: number, most: number): number {
    const { tileWidth, tileHeight } = this.map;
    const row = Math.floor(y / tileHeight);
    for (let column = Math.floor(x / tileWidth), gap = 0; gap < most; column += direction) {
      if (this.tile(column, row) !== Tile.Empty)
        return gap + this.toLedge(x + direction * gap, y, direction, most - gap);
      gap = direction > 0 ? (column + 1) * tileWidth - x : x + 1 - column * tileWidth;
    }
    return most;
  }

  /** How far feet at `y`, between `left` and `right`, can drop; at most `most`. */
  toFloor(left: number, right: number, y: number, most: number): number {
    const { tileHeight } = this.map;
    for (let row = Math.ceil(y / tileHeight); row * tileHeight - y < most; row++) {
      if (this.rowBlocks(left, right, row, true)) return row * tileHeight - y;
    }
    return most;
  }

  toCeiling(left: number, right: number, top: number, most: number): number {
    const { tileHeight } = this.map;
    for (let row = Math.floor(top / tileHeight); top - row * tileHeight < most; row--) {
      if (this.rowBlocks(left, right, row - 1, false)) return top - row * tileHeight;
    }
    return most;
  }

  private rowBlocks(left: number, right: number, row: number, platformsToo: boolean): boolean {
    const { tileWidth } = this.map;
    for (let column = Math.floor(left / tileWidth); column * tileWidth < right; column++) {
      const tile = this.tile(column, row);
      if (tile === Tile.Solid || (platformsToo && tile === Tile.Platform)) return true;
    }
    return false;
  }
}
