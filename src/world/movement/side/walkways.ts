import { Tile, type TileMap } from "../../terrain/map.js";
import type { Terrain } from "../../terrain/terrain.js";

const LONGEST_RUN = 255;

/** By map, and by how many rows a body is high. Rooms of one game share them. */
const tables = new WeakMap<TileMap, Uint8Array[][]>();

/** Tells a walker in one look-up that the map has floor and no wall ahead of it, which is so in nearly all its steps. */
export class Walkways {
  private readonly rowsHigh: number;
  /** By the row of the floor: for each column, how many tiles are walkable from it to the left, and to the right. */
  private readonly runs: Uint8Array[];

  constructor(
    private readonly terrain: Terrain,
    height: number,
  ) {
    const { map } = terrain;
    this.rowsHigh = Math.ceil(height / map.tileHeight);
    if (!tables.has(map)) tables.set(map, []);
    this.runs = tables.get(map)![this.rowsHigh] ??= [];
  }

  /** At least this many pixels from `x` on are walkable for feet at `y`. It stops counting at the edge of a copy of the map. */
  from(x: number, y: number, direction: number): number {
    const { map, width, mapWidth } = this.terrain;
    const { tileWidth, tileHeight } = map;
    const row = (y / tileHeight) | 0;
    if (x < 0 || x >= width || y < 0 || row >= map.rows || row * tileHeight !== y) return 0;
    const inMap = x % mapWidth;
    const column = (inMap / tileWidth) | 0;
    const runs = (this.runs[row] ??= this.measure(row));
    const inTile = inMap - column * tileWidth;
    const pixels =
      direction > 0 ? runs[2 * column + 1] * tileWidth - inTile : (runs[2 * column] - 1) * tileWidth + inTile + 1;
    return Math.max(0, pixels);
  }

  private measure(row: number): Uint8Array {
    const { columns } = this.terrain.map;
    const runs = new Uint8Array(2 * columns);
    for (let column = 0, run = 0; column < columns; column++) {
      run = this.isWalkable(column, row) ? Math.min(LONGEST_RUN, run + 1) : 0;
      runs[2 * column] = run;
    }
    for (let column = columns - 1, run = 0; column >= 0; column--) {
      run = runs[2 * column] > 0 ? Math.min(LONGEST_RUN, run + 1) : 0;
      runs[2 * column + 1] = run;
    }
    return runs;
  }

  private isWalkable(column: number, row: number): boolean {
    for (let up = 1; up <= this.rowsHigh; up++) if (this.terrain.tile(column, row - up) === Tile.Solid) return false;
    return this.terrain.tile(column, row) !== Tile.Empty;
  }
}
