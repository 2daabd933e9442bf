import type { Asker } from "../../fsm/internal.js";
import { NONE } from "../entities/body.js";
import type { Pool } from "../entities/pool.js";
import type { Point } from "../movement/movement.js";
import type { Grid } from "../spatial/grid.js";
import { PointGrid } from "../spatial/point-grid.js";
import type { Census } from "./census.js";
import type { Group } from "./group.js";

/** Putting one member into a group's own grid takes as long as passing this many in the grid of all NPCs. */
const GRID_COST = 2;
const MAX_FOR_RANKING = 64;

/**
 * Where the entries of a census stood when the tick began. NPCs move only after all machines have run, so their bodies
 * say where, and only those that have left that spot sooner are noted.
 */
export class Places {
  /** By entry: players, and the NPCs that have been put elsewhere or have gone. */
  private readonly left = new Map<number, Point>();
  /** Goes up whenever bodies have moved. */
  private layout = 0;
  /** What the running search has found: so many refs, with the squares of their distances. */
  private count = 0;
  private found = new Int32Array(0);
  private squares = new Float64Array(0);

  constructor(
    private readonly census: Census,
    private readonly npcGrid: Grid,
    private readonly height: number,
  ) {}

  begin(): void {
    if (this.left.size > 0) this.left.clear();
    this.layout++;
  }

  onMoved(): void {
    this.layout++;
  }

  /** Call before an entity leaves its spot other than by the tick's movement of NPCs. */
  pin(pool: Pool, id: number): void {
    const entry = this.census.entryOf(pool.refOf(id));
    if (entry !== NONE && !this.left.has(entry)) this.left.set(entry, { x: pool.xOf(id), y: pool.yOf(id) });
  }

  xOf(entry: number): number {
    return this.left.get(entry)?.x ?? this.census.pools[entry].xOf(this.census.ids[entry]);
  }

  yOf(entry: number): number {
    return this.left.get(entry)?.y ?? this.census.pools[entry].yOf(this.census.ids[entry]);
  }

  /** The members other than `own` within `radius` of a point, nearest first, and of two as near the lower ref. */
  near(asker: Asker, group: Group, own: number, x: number, y: number, radius: number): number[] | undefined {
    if (!(radius >= 0)) return [];
    if (this.found.length <= this.census.size) {
      this.found = new Int32Array(2 * this.census.size + 1);
      this.squares = new Float64Array(this.found.length);
    }
    this.count = 0;
    if (group.workLayout !== this.layout) {
      group.lastWork = group.work;
      group.work = 0;
      group.workLayout = this.layout;
    }
    // Both ways give the same result. One that was searched much in the last tick will be in this one too.
    const hasGrid =
      group.gridLayout === this.layout || Math.max(group.work, group.lastWork) > GRID_COST * group.maxSize;
    if (hasGrid) this.searchOwnGrid(group, own, x, y, radius, asker.work);
    else this.searchNpcGrid(group, own, x, y, radius);
    return asker.spend(this.count) ? this.sorted() : undefined;
  }

  /** It stops once it has found more than `max`. */
  private searchOwnGrid(group: Group, own: number, x: number, y: number, radius: number, max: number): void {
    const grid = group.gridLayout === this.layout ? group.grid! : this.fillGrid(group);
    const { xs, ys, values } = grid;
    const { found, squares } = this;
    const reach = Math.floor(Math.min(radius, 2 ** 30));
    const lastRow = Math.min(grid.lastRow, grid.rowOf(y + reach));
    const [right, limit] = [x + reach, radius * radius];
    let count = 0;
    for (let row = Math.max(grid.firstRow, grid.rowOf(y - reach)); row <= lastRow; row++) {
      const end = grid.startOf(row + 1);
      for (let i = grid.firstFrom(row, x - reach); i < end && xs[i] <= right && count <= max; i++) {
        // Each is written and then counted or not, which saves a branch that cannot be foreseen.
        const square = (squares[count] = (xs[i] - x) * (xs[i] - x) + (ys[i] - y) * (ys[i] - y));
        found[count] = values[i];
        count += +(square <= limit) & +(values[i] !== own);
      }
    }
    this.count = count;
    group.work += 1 + 2 * count + this.left.size;
  }

  private searchNpcGrid(group: Group, own: number, x: number, y: number, radius: number): void {
    const { census, left, found, squares } = this;
    const consider = (entry: number, otherX: number, otherY: number) => {
      const square = (otherX - x) * (otherX - x) + (otherY - y) * (otherY - y);
      if (square > radius * radius || census.refs[entry] === own || !group.includes(entry)) return;
      squares[this.count] = square;
      found[this.count++] = census.refs[entry];
    };
    group.work += 1 + left.size;
    for (const [entry, point] of left) consider(entry, point.x, point.y);
    this.npcGrid.search(x - radius, y - radius, x + radius, y + radius, (pool, id, otherX, otherY) => {
      const entry = census.entryOf(pool.refOf(id));
      group.work++;
      if (entry !== NONE && !left.has(entry)) consider(entry, otherX, otherY);
    });
  }

  private fillGrid(group: Group): PointGrid {
    const grid = (group.grid ??= new PointGrid(this.height));
    grid.clear();
    for (const ref of group.refs) {
      const entry = this.census.entryOf(ref);
      grid.add(this.xOf(entry), this.yOf(entry), ref);
    }
    grid.sort();
    group.gridLayout = this.layout;
    return grid;
  }

  private sorted(): number[] {
    const { count, found, squares } = this;
    const sorted = new Array<number>(count);
    if (count > MAX_FOR_RANKING) {
      const order = Array.from(sorted.keys()).sort((a, b) => squares[a] - squares[b] || found[a] - found[b]);
      return order.map((index) => found[index]);
    }
    // Counting those that come before each takes more comparisons than a sort, but no branch.
    for (let i = 0; i < count; i++) {
      const square = squares[i];
      const ref = found[i];
      let rank = 0;
      for (let other = 0; other < count; other++)
        rank += +(squares[other] < square) | (+(squares[other] === square) & +(found[other] < ref));
      sorted[rank] = ref;
    }
    return sorted;
  }
}
