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
const MAX_FOR_INSERTION = 64;

/**
 * Where the entries of a census stood when the tick began. NPCs move only after all machines have run, so their bodies
 * say where, and only those that have left that spot sooner are noted.
 */
export class Places {
  /** By entry: players, and the NPCs that have been put elsewhere or have gone. */
  private readonly left = new Map<number, Point>();
  /** Goes up whenever bodies have moved. */
  private layout = 0;
  /** What the running search has found, with the squares of the distances. */
  private found: number[] = [];
  private readonly squares: number[] = [];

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
    this.found = [];
    if (!(radius >= 0)) return this.found;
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
    return asker.spend(this.found.length) ? this.sorted() : undefined;
  }

  /** It stops once it has found more than `max`. */
  private searchOwnGrid(group: Group, own: number, x: number, y: number, radius: number, max: number): void {
    const grid = group.gridLayout === this.layout ? group.grid! : this.fillGrid(group);
    const { xs, ys, values } = grid;
    const { found, squares } = this;
    const reach = Math.floor(Math.min(radius, 2 ** 30));
    const lastRow = Math.min(grid.lastRow, grid.rowOf(y + reach));
    let passed = 1;
    for (let row = Math.max(grid.firstRow, grid.rowOf(y - reach)); row <= lastRow; row++) {
      const end = grid.startOf(row + 1);
      for (let i = grid.firstFrom(row, x - reach); i < end && xs[i] <= x + reach && found.length <= max; i++) {
        const square = (xs[i] - x) * (xs[i] - x) + (ys[i] - y) * (ys[i] - y);
        passed++;
        if (square > radius * radius || values[i] === own) continue;
        squares[found.length] = square;
        found.push(values[i]);
      }
    }
    group.work += passed + this.left.size;
  }

  private searchNpcGrid(group: Group, own: number, x: number, y: number, radius: number): void {
    const { census, left, found, squares } = this;
    const consider = (entry: number, otherX: number, otherY: number) => {
      const square = (otherX - x) * (otherX - x) + (otherY - y) * (otherY - y);
      if (square > radius * radius || census.refs[entry] === own || !group.includes(entry)) return;
      squares[found.length] = square;
      found.push(census.refs[entry]);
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
    const { found, squares } = this;
    if (found.length > MAX_FOR_INSERTION) {
      const order = found.map((_, index) => index).sort((a, b) => squares[a] - squares[b] || found[a] - found[b]);
      return order.map((index) => found[index]);
    }
    for (let i = 1; i < found.length; i++) {
      const ref = found[i];
      const square = squares[i];
      let at = i;
      for (; at > 0 && (squares[at - 1] > square || (squares[at - 1] === square && found[at - 1] > ref)); at--) {
        found[at] = found[at - 1];
        squares[at] = squares[at - 1];
      }
      found[at] = ref;
      squares[at] = square;
    }
    return found;
  }
}
