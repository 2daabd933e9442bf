import type { ActivePools } from "../entities/active-pools.js";
import { NONE } from "../entities/body.js";
import type { Pool } from "../entities/pool.js";
import type { Space } from "../movement/space.js";
import { PointGrid } from "./point-grid.js";
import { displacement } from "../movement/displacement.js";

/** Cells are 256 by 64 pixels, since a side view is searched across more than up and down. */
const COLUMN_BITS = 8;
const ROW_BITS = 6;
const KIND_BITS = 10;
const KIND_MASK = (1 << KIND_BITS) - 1;
/** Classes of player, kinds of NPC and the match together. The other 22 bits of a handle hold any id below MAX_NPCS. */
export const MAX_KINDS = 1 << KIND_BITS;

/**
 * How far an NPC may be outside the cell it is filed in. Searches are widened by this, so that walkers are seldom refiled.
 * Among few NPCs the searches cost more than the refiling, and among many it is the other way round.
 */
const DRIFT = { few: 48, many: 192 };
/** NPCs of one kind. Past it the drift stays wide for good, since some may already have strayed that far. */
const MANY = 1024;
/** How far one that floats may be above or below its cell. */
const ROW_DRIFT = 96;
const MIN_RUN = 16;

/** Putting one NPC into the dense copy takes as long as passing this many in the lists, and the copy as many more. */
const DENSE_COST = 3;
const DENSE_OVERHEAD = 200;

export type Visit = (pool: Pool, id: number, x: number, y: number) => void;

/** One 32-bit word for an NPC: its id and its kind. It may be negative, but is never NONE, since kind 0 is a player. */
export function handleOf(pool: Pool, id: number): number {
  return (id << KIND_BITS) | pool.kindIndex;
}

/** How far a coordinate is past one side of a column or row of cells. */
function outside(at: number, index: number, bits: number, side: number): number {
  return side > 0 ? at + 1 - ((index + 1) << bits) : (index << bits) - at;
}

/** The spatial index of NPCs: a list for each cell, linked through their bodies. */
export class Grid {
  /** By kind. The grid holds only NPCs. */
  readonly pools: Pool[] = [];
  private readonly columns: number;
  private readonly rows: number;
  /** A body's `cell` is its column, shifted by this, and its row. */
  private readonly rowShift: number;
  private readonly heads: Int32Array;
  private drift = DRIFT.few;
  /** 0 until something that floats is filed. */
  private rowDrift = 0;
  /** Where all are just now, by handle. It is made once searches have passed more NPCs than it takes to make it. */
  private readonly dense: PointGrid;
  private isDenseFresh = false;
  /** By searches of the lists, since anyone last moved. */
  private passed = 0;
  private count = 0;

  constructor(
    { width, height }: Space,
    private readonly active: ActivePools,
  ) {
    this.columns = (width >> COLUMN_BITS) + 1;
    this.rows = (height >> ROW_BITS) + 1;
    this.rowShift = 32 - Math.clz32(this.rows - 1);
    this.heads = new Int32Array(this.columns * this.rows).fill(NONE);
    this.dense = new PointGrid(height);
  }

  onMove(): void {
    this.isDenseFresh = false;
    this.passed = 0;
  }

  poolOf(handle: number): Pool {
    return this.pools[handle & KIND_MASK];
  }

  idOf(handle: number): number {
    return handle >>> KIND_BITS;
  }

  /** Refiles the NPC if it must. Returns how far it may walk on before it has to be looked at again. */
  file(pool: Pool, id: number): number {
    this.onMove();
    if (id >= MANY) this.drift = DRIFT.many;
    const { drift } = this;
    const body = pool.body(id);
    const { x, y, cell } = body;
    const { floats } = pool.movement;
    let column = cell >> this.rowShift;
    let row = cell - (column << this.rowShift);
    // A projectile is soon at the end of any leeway, so it is refiled whenever it is seen outside its cell.
    const mayStray = pool.projectiles === 0;
    const staysInRow = floats
      ? Math.max(outside(y - 1, row, ROW_BITS, 1), outside(y - 1, row, ROW_BITS, -1)) <=
        (mayStray ? ROW_DRIFT - MIN_RUN : 0)
      : row === this.row(y);
    const staysInColumn =
      Math.max(outside(x, column, COLUMN_BITS, 1), outside(x, column, COLUMN_BITS, -1)) <=
      (mayStray ? drift - MIN_RUN : 0);
    if (cell === NONE || !staysInRow || !staysInColumn) {
      column = this.column(x);
      row = this.row(y);
      this.remove(pool, id);
      this.link(pool, id, (column << this.rowShift) + row);
    }
    if (!floats) return drift - outside(x, column, COLUMN_BITS, pool.body(id).facing);
    const { vx, vy } = pool.body(id);
    this.rowDrift = ROW_DRIFT;
    const across = drift - outside(x, column, COLUMN_BITS, vx);
    if (vy === 0) return across;
    const down = ROW_DRIFT - outside(y - 1, row, ROW_BITS, vy);
    // It is measured along the faster axis, so the slower one lasts longer. Rounding may add a pixel.
    const speed = Math.max(Math.abs(vx), Math.abs(vy));
    return Math.min(((across - 1) * speed) / (Math.abs(vx) || 1), ((down - 1) * speed) / Math.abs(vy)) | 0;
  }

  private link(pool: Pool, id: number, cell: number): void {
    const body = pool.body(id);
    const next = this.heads[this.headOf(cell)];
    this.count++;
    body.cell = cell;
    body.next = next;
    body.previous = NONE;
    this.heads[this.headOf(cell)] = handleOf(pool, id);
    if (next !== NONE) this.bodyOf(next).previous = handleOf(pool, id);
  }

  remove(pool: Pool, id: number): void {
    const body = pool.body(id);
    const { cell, next, previous } = body;
    if (cell === NONE) return;
    this.count--;
    this.onMove();
    body.cell = NONE;
    if (previous === NONE) this.heads[this.headOf(cell)] = next;
    else this.bodyOf(previous).next = next;
    if (next !== NONE) this.bodyOf(next).previous = previous;
  }

  /** Visits every NPC whose feet are in the box, edges included, in no particular order. */
  search(left: number, top: number, right: number, bottom: number, visit: Visit): void {
    if (!this.isDenseFresh && this.passed > DENSE_COST * this.count + DENSE_OVERHEAD) this.fillDense();
    if (this.isDenseFresh) return this.searchDense(left, top, right, bottom, visit);
    const lastColumn = this.column(right + this.drift);
    const firstRow = this.row(top - this.rowDrift);
    const lastRow = this.row(bottom + this.rowDrift);
    for (let column = this.column(left - this.drift); column <= lastColumn; column++) {
      for (let row = firstRow; row <= lastRow; row++) {
        for (let handle = this.heads[column * this.rows + row]; handle !== NONE;) {
          const pool = this.poolOf(handle);
          const id = this.idOf(handle);
          const body = pool.body(id);
          handle = body.next;
          this.passed++;
          const x = body.x + displacement(body.vx, body.at, pool.movedThrough, pool.tickRate);
          if (x < left || x > right) continue;
          const y = pool.movement.floats ? pool.yOf(id) : body.y;
          if (y >= top && y <= bottom) visit(pool, id, x, y);
        }
      }
    }
  }

  private fillDense(): void {
    const { dense } = this;
    dense.clear();
    for (const pool of this.active.pools) {
      for (let id = 0; id < pool.driver.end; id++)
        if (pool.population.has(id)) dense.add(pool.xOf(id), pool.yOf(id), handleOf(pool, id));
    }
    dense.sort();
    this.isDenseFresh = true;
  }

  private searchDense(left: number, top: number, right: number, bottom: number, visit: Visit): void {
    const { dense } = this;
    const { xs, ys, values } = dense;
    const lastRow = Math.min(dense.lastRow, dense.rowOf(bottom));
    for (let row = Math.max(dense.firstRow, dense.rowOf(top)); row <= lastRow; row++) {
      for (let i = dense.firstFrom(row, left), end = dense.startOf(row + 1); i < end && xs[i] <= right; i++)
        if (ys[i] >= top && ys[i] <= bottom) visit(this.poolOf(values[i]), this.idOf(values[i]), xs[i], ys[i]);
    }
  }

  bodyOf(handle: number) {
    return this.poolOf(handle).body(this.idOf(handle));
  }

  private headOf(cell: number): number {
    const column = cell >> this.rowShift;
    return column * this.rows + cell - (column << this.rowShift);
  }

  private column(x: number): number {
    return Math.min(this.columns - 1, Math.max(0, Math.min(x, 0x7fffffff)) >> COLUMN_BITS);
  }

  /** Goes by the pixel above the feet, so that one standing on a floor is in the row above that floor. */
  private row(y: number): number {
    return Math.min(this.rows - 1, Math.max(0, Math.min(y - 1, 0x7fffffff)) >> ROW_BITS);
  }
}
