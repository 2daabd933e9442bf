import { type Box, Tile, type TileMap } from "./map.js";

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

/** `| 0` lets the loops that follow count in integers. */
function floorDivide(pixels: number, size: number): number {
  return Math.floor(pixels / size) | 0;
}

const unpacked = new WeakMap<TileMap, Uint8Array>();

/** The map, repeated side by side, with a wall at each end. Above and below it are sky and a pit or, if it is closed, walls. */
export class Terrain {
  readonly mapWidth: number;
  readonly width: number;
  readonly height: number;
  readonly pitY: number;
  private readonly cells: Uint8Array;
  private readonly columns: number;
  private readonly rows: number;
  private readonly allColumns: number;
  /** The first column of the copy that was last looked at. */
  private copyStart = 0;

  constructor(
    readonly map: TileMap,
    readonly copies: number,
    private readonly isClosed = false,
  ) {
    this.cells = unpacked.get(map) ?? unpackTiles(map);
    unpacked.set(map, this.cells);
    this.columns = map.columns;
    this.rows = map.rows;
    this.allColumns = map.columns * copies;
    this.mapWidth = map.columns * map.tileWidth;
    this.width = this.mapWidth * copies;
    this.height = map.rows * map.tileHeight;
    this.pitY = this.height + PIT_ROWS * map.tileHeight;
  }

  tile(column: number, row: number): Tile {
    return this.tileIn(this.mapColumn(column), row);
  }

  /** The column's place in a row of the map, or -1 beyond the ends. */
  private mapColumn(column: number): number {
    if (column < 0 || column >= this.allColumns) return -1;
    // Nearly every column asked for is in the same copy as the last, which spares a division.
    if (column < this.copyStart || column >= this.copyStart + this.columns)
      this.copyStart = column - (column % this.columns);
    return column - this.copyStart;
  }

  private tileIn(mapColumn: number, row: number): Tile {
    if (mapColumn < 0 || row >= this.rows + PIT_ROWS) return Tile.Solid;
    if (row >= 0 && row < this.rows) return this.cells[row * this.columns + mapColumn];
    return this.isClosed ? Tile.Solid : Tile.Empty;
  }

  /** How many pixels from `x` on, going in `direction`, are clear of walls between `top` and `bottom`; at most `max`. */
  toWall(x: number, top: number, bottom: number, direction: number, max: number): number {
    const { tileWidth, tileHeight } = this.map;
    const firstRow = floorDivide(top, tileHeight);
    const lastRow = floorDivide(bottom - 1, tileHeight);
    for (let column = floorDivide(x, tileWidth), gap = 0; gap < max; column += direction) {
      const mapColumn = this.mapColumn(column);
      for (let row = firstRow; row <= lastRow; row++) if (this.tileIn(mapColumn, row) === Tile.Solid) return gap;
      gap = direction > 0 ? (column + 1) * tileWidth - x : x + 1 - column * tileWidth;
    }
    return max;
  }

  /** How many pixels from `x` on have floor at height `y`; at most `max`. */
  toLedge(x: number, y: number, direction: number, max: number): number {
    const { tileWidth, tileHeight } = this.map;
    const row = floorDivide(y, tileHeight);
    for (let column = floorDivide(x, tileWidth), gap = 0; gap < max; column += direction) {
      if (this.tile(column, row) === Tile.Empty) return gap;
      gap = direction > 0 ? (column + 1) * tileWidth - x : x + 1 - column * tileWidth;
    }
    return max;
  }

  /** How far feet at `y`, between `left` and `right`, can drop; at most `max`. */
  toFloor(left: number, right: number, y: number, max: number, platformsToo: boolean): number {
    const { tileHeight } = this.map;
    for (let row = Math.ceil(y / tileHeight); row * tileHeight - y < max; row++) {
      if (this.rowBlocks(left, right, row, platformsToo)) return row * tileHeight - y;
    }
    return max;
  }

  toCeiling(left: number, right: number, top: number, max: number): number {
    const { tileHeight } = this.map;
    for (let row = floorDivide(top, tileHeight); top - row * tileHeight < max; row--) {
      if (this.rowBlocks(left, right, row - 1, false)) return top - row * tileHeight;
    }
    return max;
  }

  overlaps({ left, top, right, bottom }: Box): boolean {
    return this.hasWallIn(left, top, right, bottom);
  }

  hasWallIn(left: number, top: number, right: number, bottom: number): boolean {
    return this.toWall(left, top, bottom, 1, right - left) < right - left;
  }

  private rowBlocks(left: number, right: number, row: number, platformsToo: boolean): boolean {
    const { tileWidth } = this.map;
    for (let column = floorDivide(left, tileWidth); column * tileWidth < right; column++) {
      const tile = this.tile(column, row);
      if (tile === Tile.Solid || (platformsToo && tile === Tile.Platform)) return true;
    }
    return false;
  }
}
