import type { Collider } from "../../terrain/collider.js";
import type { Point } from "../movement.js";

/** A search covers the tiles within this many of its goal, and so visits at most 6,561. */
const REACH = 40;
const SIDE = 2 * REACH + 1;
const UNREACHED = 0xffff;
const MAX_KEPT = 512;

/** Diagonals first, so that of two equal steps it takes the one that cuts a corner of open floor. */
const STEPS = [
  [1, 1],
  [1, -1],
  [-1, 1],
  [-1, -1],
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];

const enum Floor {
  Unknown,
  Open,
  Shut,
}

const queue = new Uint16Array(SIDE * SIDE);

/**
 * Ways round walls for bodies of one size. A node is a block of whole tiles that holds such a body, known by its top left
 * tile. One search from a goal gives the steps to it from every node near it, so all who follow one target share it.
 * A search depends on its goal and the walls alone, so keeping it changes no result.
 */
export class FlowFields {
  /** By the node of their goal, the oldest first. */
  private readonly searches = new Map<number, Uint16Array>();
  private wallsVersion = 0;
  /** For each node of the map, leaving out solid entities. */
  private floor: Uint8Array | undefined;
  /** From a node's corner to the feet of a body in its middle. */
  private readonly offset: Point;
  private readonly columnsWide: number;
  private readonly rowsHigh: number;

  constructor(private readonly collider: Collider) {
    const { halfWidth, height } = collider;
    const { tileWidth, tileHeight } = collider.terrain.map;
    this.columnsWide = Math.ceil((2 * halfWidth) / tileWidth);
    this.rowsHigh = Math.ceil(height / tileHeight);
    this.offset = {
      x: (this.columnsWide * tileWidth) >> 1,
      y: (this.rowsHigh * tileHeight + height) >> 1,
    };
  }

  /** Where to head for now, which near the end is the goal itself. Undefined if there is no way within reach. */
  next(from: Point, goal: Point): Point | undefined {
    const [goalColumn, goalRow] = this.nodeFor(goal);
    const [column, row] = [this.columnOf(from.x), this.rowOf(from.y)];
    const [across, down] = [column - goalColumn, row - goalRow];
    const apart = Math.abs(across) + Math.abs(down);
    if (apart === 0) return goal;
    if (apart === 1) {
      // Heading for a goal at which it does not fit could catch it on the side of a gap.
      const fits = this.collider.isClearBetween(goal.x, goal.y, goal.x, goal.y);
      return fits || !this.isOpen(goalColumn, goalRow) ? goal : this.feetAt(goalColumn, goalRow);
    }
    if (Math.abs(across) >= REACH || Math.abs(down) >= REACH) return undefined;

    const distances = this.search(goalColumn, goalRow);
    const here = (down + REACH) * SIDE + across + REACH;
    let least = distances[here];
    let best: number[] | undefined;
    for (const step of STEPS) {
      const [dx, dy] = step;
      const distance = distances[here + dy * SIDE + dx];
      const cutsWall =
        dx !== 0 && dy !== 0 && (distances[here + dx] === UNREACHED || distances[here + dy * SIDE] === UNREACHED);
      if (distance >= least || cutsWall) continue;
      least = distance;
      best = step;
    }
    return best && this.feetAt(column + best[0], row + best[1]);
  }

  /** The nearest node. A smaller target may stand where that is shut: then the nearest open one at its feet, if any. */
  private nodeFor(goal: Point): [column: number, row: number] {
    let best: [number, number] = [this.columnOf(goal.x), this.rowOf(goal.y)];
    if (this.isOpen(...best)) return best;
    const { tileWidth, tileHeight } = this.collider.terrain.map;
    const lastColumn = Math.floor(goal.x / tileWidth);
    const lastRow = Math.floor((goal.y - 1) / tileHeight);
    const firstColumn = lastColumn - Math.min(this.columnsWide - 1, REACH);
    // The nearest row may end just above its feet. Left out, a follower would slide into it and be sent back for ever.
    const firstRow = Math.max(Math.min(lastRow - this.rowsHigh + 1, best[1]), lastRow - REACH);
    let least = Infinity;
    for (let row = firstRow; row <= lastRow; row++) {
      for (let column = firstColumn; column <= lastColumn; column++) {
        const { x, y } = this.feetAt(column, row);
        const distance = Math.abs(x - goal.x) + Math.abs(y - goal.y);
        if (distance >= least || !this.isOpen(column, row)) continue;
        least = distance;
        best = [column, row];
      }
    }
    return best;
  }

  private search(column: number, row: number): Uint16Array {
    const { blocks, terrain } = this.collider;
    if (blocks.version !== this.wallsVersion) this.searches.clear();
    this.wallsVersion = blocks.version;
    const key = column * (terrain.map.rows + 2 * SIDE) + row;
    let distances = this.searches.get(key);
    if (!distances) {
      distances = this.spreadFrom(column, row);
      this.searches.set(key, distances);
      if (this.searches.size > MAX_KEPT) this.searches.delete(this.searches.keys().next().value!);
    }
    return distances;
  }

  /** Breadth first. The goal's own node may be shut, as when the target is in a passage too narrow for its follower. */
  private spreadFrom(goalColumn: number, goalRow: number): Uint16Array {
    const distances = new Uint16Array(SIDE * SIDE).fill(UNREACHED);
    let end = 0;
    const visit = (x: number, y: number, distance: number) => {
      const at = y * SIDE + x;
      if (x < 0 || y < 0 || x >= SIDE || y >= SIDE || distances[at] !== UNREACHED) return;
      if (distance > 0 && !this.isOpen(goalColumn + x - REACH, goalRow + y - REACH)) return;
      distances[at] = distance;
      queue[end++] = at;
    };
    visit(REACH, REACH, 0);
    for (let next = 0; next < end; next++) {
      const y = (queue[next] / SIDE) | 0;
      const x = queue[next] - y * SIDE;
      const distance = distances[queue[next]] + 1;
      visit(x + 1, y, distance);
      visit(x - 1, y, distance);
      visit(x, y + 1, distance);
      visit(x, y - 1, distance);
    }
    return distances;
  }

  private isOpen(column: number, row: number): boolean {
    const { collider } = this;
    const { map, copies } = collider.terrain;
    if (row < 0 || row >= map.rows || column < 0 || column + this.columnsWide > map.columns * copies) return false;
    this.floor ??= new Uint8Array(map.columns * map.rows);
    const at = row * map.columns + (column % map.columns);
    if (this.floor[at] === Floor.Unknown) {
      const { x, y } = this.feetAt(column, row);
      this.floor[at] = collider.overlapsWall(x, y) ? Floor.Shut : Floor.Open;
    }
    if (this.floor[at] === Floor.Shut || collider.blocks.isEmpty) return this.floor[at] === Floor.Open;
    const { x, y } = this.feetAt(column, row);
    return collider.isClearBetween(x, y, x, y);
  }

  private feetAt(column: number, row: number): Point {
    const { tileWidth, tileHeight } = this.collider.terrain.map;
    return { x: column * tileWidth + this.offset.x, y: row * tileHeight + this.offset.y };
  }

  private columnOf(x: number): number {
    return Math.round((x - this.offset.x) / this.collider.terrain.map.tileWidth);
  }

  private rowOf(y: number): number {
    return Math.round((y - this.offset.y) / this.collider.terrain.map.tileHeight);
  }
}
