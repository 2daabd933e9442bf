import type { Pool } from "../entities/pool.js";
import { PointGrid } from "../spatial/point-grid.js";
import type { Box } from "../terrain/map.js";
import { Passage } from "./passage.js";

export interface Visitor {
  /** Returns which to go on with. */
  visit(other: Passage): Next;
}

export const enum Next {
  Any,
  /** One that is not a twin of this. So a heap that is of no interest costs no more than one of its members. */
  Different,
  None,
}

/**
 * The living that may be touched in this tick, indexed by the boxes that they have swept. A search meets any two in the same
 * order whoever else is here, as long as they are added in order.
 */
export class Scene {
  private readonly grid: PointGrid;
  /** In the order of `add`. */
  private readonly passages: Passage[] = [];
  /** In the grid's order: the right and top of each box, and the index after its run of twins. */
  private rights = new Int32Array(0);
  private tops = new Int32Array(0);
  private afterTwins = new Int32Array(0);
  private widest = 0;
  private highest = 0;

  constructor(height: number) {
    this.grid = new PointGrid(height);
  }

  clear(): void {
    this.grid.clear();
    this.widest = this.highest = 0;
  }

  add(pool: Pool, id: number): void {
    const { count } = this.grid;
    const passage = (this.passages[count] ??= new Passage()).read(pool, id);
    if (!passage.isAlive) return;
    this.grid.add(passage.left, passage.bottom, count);
    this.widest = Math.max(this.widest, passage.right - passage.left);
    this.highest = Math.max(this.highest, passage.bottom - passage.top);
  }

  /** Call once all have been added. */
  sort(): void {
    const { grid, passages } = this;
    grid.sort();
    const { count, values, xs } = grid;
    if (this.rights.length < count) {
      this.rights = new Int32Array(2 * count);
      this.tops = new Int32Array(2 * count);
      this.afterTwins = new Int32Array(2 * count);
    }
    const { rights, tops, afterTwins } = this;
    for (let i = count - 1; i >= 0; i--) {
      const passage = passages[values[i]];
      rights[i] = passage.right;
      tops[i] = passage.top;
      const hasTwin = i + 1 < count && xs[i] === xs[i + 1] && passage.isTwinOf(passages[values[i + 1]]);
      afterTwins[i] = hasTwin ? afterTwins[i + 1] : i + 1;
    }
  }

  /** Visits those whose boxes overlap this one or are against it. */
  search({ left, right, top, bottom }: Box, visitor: Visitor): void {
    const { grid, rights, tops, afterTwins } = this;
    const { xs, ys, values } = grid;
    const lastRow = Math.min(grid.lastRow, grid.rowOf(bottom + this.highest));
    for (let row = Math.max(grid.firstRow, grid.rowOf(top)); row <= lastRow; row++) {
      const end = grid.startOf(row + 1);
      for (let i = grid.firstFrom(row, left - this.widest); i < end && xs[i] <= right;) {
        // Negative if it is clear on any side. One test and not three, because the CPU cannot predict them.
        const gaps = (rights[i] - left) | (ys[i] - top) | (bottom - tops[i]);
        const next = gaps < 0 ? Next.Different : visitor.visit(this.passages[values[i]]);
        if (next === Next.None) return;
        i = next === Next.Any ? i + 1 : afterTwins[i];
      }
    }
  }
}
