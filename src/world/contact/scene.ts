import { copiedInto } from "../../fsm/internal.js";
import { isAlive } from "../combat/health.js";
import type { Pool } from "../entities/pool.js";
import type { Box } from "../terrain/map.js";
import { Passage } from "./passage.js";
import { bitOf } from "./wishes.js";

export interface Visitor {
  wants(pool: Pool, team: number, isProjectile: boolean): boolean;
  visit(other: Passage): Outcome;
}

export const enum Outcome {
  /** They are in contact. */
  Met,
  Missed,
  /** The search is over. */
  Full,
}

/**
 * The words of a node. A cell has a list of bunches in the order of their keys, and a bunch a list of entries, one for each of
 * its members. A bunch's box holds all of theirs. Node 0 is never used, so 0 ends a list.
 */
const enum Word {
  Left,
  Top,
  Right,
  Bottom,
  Next,
  /** Of an entry: an index into `pools`, and the id there. */
  Pool,
  Id,
  /** Of a bunch: what its members have in common, and its first entry. */
  Key = Pool,
  First = Id,
  Count = Id + 1,
}

/** A key is the index of a kind, a team in so many bits, and a bit for projectiles. */
const TEAM_BITS = 12;
/** Cells are 64 pixels square. */
const CELL_BITS = 6;
/** The table of cells wraps round at this many each way. It is fixed, so that the order of a search is too. */
const WRAP_BITS = 8;
const WRAP_MASK = (1 << WRAP_BITS) - 1;
/** A box that is longer, as a player's may be when it teleports, is listed only in the extra cell at the table's end. */
const MAX_SIDE = 2048;
const LARGE = 1 << (2 * WRAP_BITS);
/** A search leaves a bunch once it has missed so many, so that two heaps cost no more than their sum. */
const MAX_MISSES = 32;

/**
 * The living that may be touched in this tick, each listed in every cell of the box that it has swept. A search meets any two
 * in the same order whoever else is here, as long as they are added in order.
 */
export class Scene {
  /** Set when a search leaves a bunch early. */
  wasCutShort = false;
  /** By cell: its first bunch, and the bits of the teams that are in it. */
  private heads = new Int32Array(0);
  private teams = new Int32Array(0);
  private nodes = new Int32Array(0);
  private end: number = Word.Count;
  /** The cells that are not empty. The first `usedCount` are in use. */
  private readonly used: number[] = [];
  private usedCount = 0;
  private readonly pools: Pool[] = [];
  private readonly passage = new Passage();

  clear(): void {
    if (this.heads.length === 0) [this.heads, this.teams] = [new Int32Array(LARGE + 1), new Int32Array(LARGE + 1)];
    const { heads, teams, used } = this;
    for (let i = 0; i < this.usedCount; i++) heads[used[i]] = teams[used[i]] = 0;
    this.usedCount = this.pools.length = 0;
    this.end = Word.Count;
  }

  add(pool: Pool, id: number): void {
    if (!isAlive(pool, id)) return;
    const { pools } = this;
    if (pools.length === 0 || pools[pools.length - 1] !== pool) pools.push(pool);
    const team = pool.teams.of(id);
    const isProjectile = pool.projectiles > 0 && pool.body(id).shooter !== 0;
    const key = (((pool.kindIndex << TEAM_BITS) | team) << 1) | Number(isProjectile);
    const box = this.passage.skim(pool, id);
    if (isLarge(box)) return this.list(LARGE, key, team, id);
    for (let row = box.top >> CELL_BITS; row <= box.bottom >> CELL_BITS; row++) {
      for (let column = box.left >> CELL_BITS; column <= box.right >> CELL_BITS; column++)
        this.list(cellOf(column, row), key, team, id);
    }
  }

  /** If not, a search would visit nobody of the teams in `mask`. */
  mayHave(box: Box, mask: number): boolean {
    const { heads, teams } = this;
    if (heads[LARGE] !== 0 || isLarge(box)) return true;
    const left = box.left >> CELL_BITS;
    const right = box.right >> CELL_BITS;
    const top = box.top >> CELL_BITS;
    const bottom = box.bottom >> CELL_BITS;
    // Most boxes have no cell but those of their corners, and those have nobody. This finds so with one branch.
    const above = teams[cellOf(left, top)] | teams[cellOf(right, top)];
    const below = teams[cellOf(left, bottom)] | teams[cellOf(right, bottom)];
    if ((((above | below) & mask) | ((right - left) >> 1) | ((bottom - top) >> 1)) === 0) return false;
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        const cell = cellOf(column, row);
        if ((teams[cell] & mask) !== 0 && this.firstIn(box, heads[cell]) !== 0) return true;
      }
    }
    return false;
  }

  /** Visits those that are wanted, and whose boxes overlap this one or are against it. */
  search(box: Box, visitor: Visitor): void {
    if (!this.searchCell(box, LARGE, visitor)) return;
    // Each cell of the table once, however large the box.
    const [firstColumn, firstRow] = [box.left >> CELL_BITS, box.top >> CELL_BITS];
    const lastColumn = Math.min(box.right >> CELL_BITS, firstColumn + WRAP_MASK);
    const lastRow = Math.min(box.bottom >> CELL_BITS, firstRow + WRAP_MASK);
    for (let row = firstRow; row <= lastRow; row++) {
      for (let column = firstColumn; column <= lastColumn; column++)
        if (!this.searchCell(box, cellOf(column, row), visitor)) return;
    }
  }

  /** Returns whether to go on. */
  private searchCell(box: Box, cell: number, visitor: Visitor): boolean {
    const { nodes, pools } = this;
    for (let at = this.firstIn(box, this.heads[cell]); at !== 0; at = this.firstIn(box, nodes[at + Word.Next])) {
      const [key, first] = [nodes[at + Word.Key], nodes[at + Word.First]];
      const team = (key >> 1) & ((1 << TEAM_BITS) - 1);
      const isWanted = visitor.wants(pools[nodes[first + Word.Pool]], team, (key & 1) !== 0);
      if (isWanted && !this.searchBunch(box, first, cell, visitor)) return false;
    }
    return true;
  }

  /** Two boxes that share several cells meet in that of the first corner of their overlap. */
  private searchBunch(box: Box, first: number, cell: number, visitor: Visitor): boolean {
    const { nodes, pools, passage } = this;
    let misses = 0;
    for (let at = this.firstIn(box, first); at !== 0; at = this.firstIn(box, nodes[at + Word.Next])) {
      if (misses === MAX_MISSES) {
        this.wasCutShort = true;
        break;
      }
      const column = Math.max(box.left, nodes[at + Word.Left]) >> CELL_BITS;
      const row = Math.max(box.top, nodes[at + Word.Top]) >> CELL_BITS;
      if (cell !== LARGE && cellOf(column, row) !== cell) continue;
      const outcome = visitor.visit(passage.read(pools[nodes[at + Word.Pool]], nodes[at + Word.Id]));
      if (outcome === Outcome.Full) return false;
      if (outcome === Outcome.Missed) misses++;
    }
    return true;
  }

  /** The first node from `at` on whose box meets this one, or 0. */
  private firstIn({ left, right, top, bottom }: Box, at: number): number {
    const { nodes } = this;
    for (; at !== 0; at = nodes[at + Word.Next]) {
      // Negative if it is clear on any side. One test and not four, because the CPU cannot predict them.
      const across = (nodes[at + Word.Right] - left) | (right - nodes[at + Word.Left]);
      if ((across | (nodes[at + Word.Bottom] - top) | (bottom - nodes[at + Word.Top])) >= 0) break;
    }
    return at;
  }

  /** Lists the one that is being added in a cell. */
  private list(cell: number, key: number, team: number, id: number): void {
    if (this.end + 2 * Word.Count > this.nodes.length)
      this.nodes = copiedInto(new Int32Array(2 * this.end + 2 * Word.Count), this.nodes);
    const { nodes, heads, passage } = this;
    if (heads[cell] === 0) this.used[this.usedCount++] = cell;
    this.teams[cell] |= bitOf(team);
    let [before, bunch] = [0, heads[cell]];
    for (; bunch !== 0 && nodes[bunch + Word.Key] < key; bunch = nodes[bunch + Word.Next]) before = bunch;
    if (bunch === 0 || nodes[bunch + Word.Key] !== key) {
      bunch = this.addNode(bunch, key, 0);
      if (before === 0) heads[cell] = bunch;
      else nodes[before + Word.Next] = bunch;
    } else {
      nodes[bunch + Word.Left] = Math.min(nodes[bunch + Word.Left], passage.left);
      nodes[bunch + Word.Top] = Math.min(nodes[bunch + Word.Top], passage.top);
      nodes[bunch + Word.Right] = Math.max(nodes[bunch + Word.Right], passage.right);
      nodes[bunch + Word.Bottom] = Math.max(nodes[bunch + Word.Bottom], passage.bottom);
    }
    nodes[bunch + Word.First] = this.addNode(nodes[bunch + Word.First], this.pools.length - 1, id);
  }

  /** It has the box of the one that is being added. */
  private addNode(next: number, poolOrKey: number, idOrFirst: number): number {
    const { nodes, passage, end: at } = this;
    this.end += Word.Count;
    nodes[at + Word.Left] = passage.left;
    nodes[at + Word.Top] = passage.top;
    nodes[at + Word.Right] = passage.right;
    nodes[at + Word.Bottom] = passage.bottom;
    nodes[at + Word.Next] = next;
    nodes[at + Word.Pool] = poolOrKey;
    nodes[at + Word.Id] = idOrFirst;
    return at;
  }
}

function cellOf(column: number, row: number): number {
  return ((row & WRAP_MASK) << WRAP_BITS) | (column & WRAP_MASK);
}

function isLarge({ left, right, top, bottom }: Box): boolean {
  return right - left > MAX_SIDE || bottom - top > MAX_SIDE;
}
