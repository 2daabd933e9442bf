import { copiedInto } from "../../fsm/internal.js";
import type { Pool } from "../entities/pool.js";
import type { Box } from "../terrain/map.js";
import { Passage } from "./passage.js";
import { bitOf } from "./wishes.js";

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

/** The words of an entry. Entry 0 is never used, so 0 ends a list. */
const enum Word {
  Left,
  Top,
  Right,
  Bottom,
  Next,
  /** The next in its list that is not its twin. */
  NextDifferent,
  /** An index into `pools`. */
  Pool,
  Id,
  Count,
}

/** Cells are 64 pixels square. */
const CELL_BITS = 6;
/** A box that is longer, as a player's may be when it teleports, is not listed by cell. */
const MAX_SIDE = 2048;
/** The table of cells wraps round at this many each way. It is fixed, so that the order of a search is too. */
const WRAP_BITS = 8;
const CELLS = 1 << (2 * WRAP_BITS);
const WRAP_MASK = (1 << WRAP_BITS) - 1;

/**
 * Those that may be touched in this tick, each listed in every cell of the box that it has swept. A search meets any two
 * in the same order whoever else is here, as long as they are added in order.
 */
export class Scene {
  private heads = new Int32Array(0);
  /** By cell, the bits of the teams that are in it. */
  private teams = new Int32Array(0);
  private entries = new Int32Array(0);
  private end = Word.Count;
  /** The cells that are not empty. The first `usedCount` are in use. */
  private readonly used: number[] = [];
  private usedCount = 0;
  /** The list of those that cover too many cells. */
  private large = 0;
  private readonly pools: Pool[] = [];
  private readonly passage = new Passage();
  private readonly twin = new Passage();

  clear(): void {
    if (this.heads.length === 0) [this.heads, this.teams] = [new Int32Array(CELLS), new Int32Array(CELLS)];
    const { heads, teams, used } = this;
    for (let i = 0; i < this.usedCount; i++) heads[used[i]] = teams[used[i]] = 0;
    this.usedCount = this.large = this.pools.length = 0;
    this.end = Word.Count;
  }

  add(pool: Pool, id: number): void {
    const { pools, heads, teams } = this;
    const bit = bitOf(pool.teams.of(id));
    if (pools.length === 0 || pools[pools.length - 1] !== pool) pools.push(pool);
    const box = this.passage.skim(pool, id);
    if (isLarge(box)) {
      this.large = this.link(id, this.large);
      return;
    }
    for (let row = box.top >> CELL_BITS; row <= box.bottom >> CELL_BITS; row++) {
      for (let column = box.left >> CELL_BITS; column <= box.right >> CELL_BITS; column++) {
        const cell = cellOf(column, row);
        if (heads[cell] === 0) this.used[this.usedCount++] = cell;
        teams[cell] |= bit;
        heads[cell] = this.link(id, heads[cell]);
      }
    }
  }

  /** If not, a search would visit nobody of the teams in `mask`. */
  mayHave(box: Box, mask: number): boolean {
    if (this.large !== 0 || isLarge(box)) return true;
    const { heads, teams } = this;
    const [left, right, top, bottom] = [
      box.left >> CELL_BITS,
      box.right >> CELL_BITS,
      box.top >> CELL_BITS,
      box.bottom >> CELL_BITS,
    ];
    // Most boxes have no cell but those of their corners, and those have nobody. This finds so with one branch.
    const corners =
      teams[cellOf(left, top)] | teams[cellOf(right, top)] | teams[cellOf(left, bottom)] | teams[cellOf(right, bottom)];
    if (((corners & mask) | ((right - left) >> 1) | ((bottom - top) >> 1)) === 0) return false;
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        const cell = cellOf(column, row);
        if ((teams[cell] & mask) !== 0 && this.firstIn(box, heads[cell]) !== 0) return true;
      }
    }
    return false;
  }

  /** Visits those whose boxes overlap this one or are against it. */
  search(box: Box, visitor: Visitor): void {
    if (!this.searchList(box, this.large, -1, visitor)) return;
    // Each cell of the table once, however large the box.
    const [firstColumn, firstRow] = [box.left >> CELL_BITS, box.top >> CELL_BITS];
    const lastColumn = Math.min(box.right >> CELL_BITS, firstColumn + WRAP_MASK);
    const lastRow = Math.min(box.bottom >> CELL_BITS, firstRow + WRAP_MASK);
    for (let row = firstRow; row <= lastRow; row++) {
      for (let column = firstColumn; column <= lastColumn; column++) {
        const cell = cellOf(column, row);
        if (!this.searchList(box, this.heads[cell], cell, visitor)) return;
      }
    }
  }

  /** Returns whether to go on. Two boxes that share several cells meet in that of the first corner of their overlap. */
  private searchList(box: Box, head: number, cell: number, visitor: Visitor): boolean {
    const { entries } = this;
    for (let at = this.firstIn(box, head); at !== 0;) {
      const column = Math.max(box.left, entries[at + Word.Left]) >> CELL_BITS;
      const row = Math.max(box.top, entries[at + Word.Top]) >> CELL_BITS;
      const isHere = cell < 0 || cellOf(column, row) === cell;
      const next = isHere ? visitor.visit(this.read(at, this.passage)) : Next.Different;
      if (next === Next.None) return false;
      at = this.firstIn(box, entries[at + (next === Next.Any ? Word.Next : Word.NextDifferent)]);
    }
    return true;
  }

  /** The first entry from `at` on whose box meets this one, or 0. */
  private firstIn({ left, right, top, bottom }: Box, at: number): number {
    const { entries } = this;
    for (; at !== 0; at = entries[at + Word.NextDifferent]) {
      // Negative if it is clear on any side. One test and not four, because the CPU cannot predict them.
      const across = (entries[at + Word.Right] - left) | (right - entries[at + Word.Left]);
      if ((across | (entries[at + Word.Bottom] - top) | (bottom - entries[at + Word.Top])) >= 0) break;
    }
    return at;
  }

  /** Puts the one that is being added at the head of a list. */
  private link(id: number, next: number): number {
    const at = this.end;
    this.end += Word.Count;
    if (this.end > this.entries.length) this.entries = copiedInto(new Int32Array(2 * this.end), this.entries);
    const { entries, passage } = this;
    entries[at + Word.Left] = passage.left;
    entries[at + Word.Top] = passage.top;
    entries[at + Word.Right] = passage.right;
    entries[at + Word.Bottom] = passage.bottom;
    entries[at + Word.Pool] = this.pools.length - 1;
    entries[at + Word.Id] = id;
    entries[at + Word.Next] = next;
    const isLevel = entries[next + Word.Left] === passage.left && entries[next + Word.Top] === passage.top;
    const isTwin = isLevel && next !== 0 && this.read(at, passage).isTwinOf(this.read(next, this.twin));
    entries[at + Word.NextDifferent] = isTwin ? entries[next + Word.NextDifferent] : next;
    return at;
  }

  private read(at: number, into: Passage): Passage {
    return into.read(this.pools[this.entries[at + Word.Pool]], this.entries[at + Word.Id]);
  }
}

function cellOf(column: number, row: number): number {
  return ((row & WRAP_MASK) << WRAP_BITS) | (column & WRAP_MASK);
}

/** One that is not has fewer cells each way than the table, so it is in no list twice. */
function isLarge({ left, right, top, bottom }: Box): boolean {
  return right - left > MAX_SIDE || bottom - top > MAX_SIDE;
}
