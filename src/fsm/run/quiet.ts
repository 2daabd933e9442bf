import type { Operand } from "../define/model.js";
import { WORD_BITS } from "../store/bits.js";
import { NEVER } from "../store/due.js";
import { findQuietPath, type Limit, type Pattern, type QuietPath } from "./quiet-path.js";
import type { Store } from "../store/store.js";

/*
 * Most changes of a value change no choice. So a leaf has a table of when it is quiet: ranges for some numbers, patterns
 * for some words, and a timer that must still be running. An instance that fits is put back to sleep, just as its step
 * would have done. All tables have one shape, since a loop or a branch that depends on the state would double the cost.
 */

const MAX_RANGES = 4;
const MAX_PATTERNS = 3;
const ANY_BITS: Pattern = { word: 0, mask: 0, bits: 0 };

class Range {
  min = -Infinity;
  max = Infinity;

  constructor(
    readonly param: Operand,
    private readonly limits: Limit[],
  ) {}

  holds(values: Float64Array, start: number): boolean {
    const value = values[start + this.param];
    return value >= this.min && value <= this.max;
  }

  /** It may be a little too narrow, since what is outside it is only stepped in full. */
  readTuning(shared: Float64Array): void {
    this.min = -Infinity;
    this.max = Infinity;
    for (const { bound, side, isStrict } of this.limits) {
      const value = shared[~bound];
      let gap = 0;
      // With NaN, nothing is inside.
      if (isStrict) gap = Number.isFinite(value) ? Math.abs(value) * Number.EPSILON + Number.MIN_VALUE : NaN;
      if (side !== "below") this.min = Math.max(this.min, value + gap);
      if (side !== "above") this.max = Math.min(this.max, value - gap);
    }
  }
}

class Table {
  readonly ranges: Range[];
  readonly first: Range;
  readonly second: Range;
  readonly patterns: Pattern[];
  readonly timerWord: number;
  /** With no timer these are 0 and NEVER, which add up to NEVER whenever the state was entered. */
  readonly timerMask: number;
  timerTicks = NEVER;

  constructor(private readonly path: QuietPath) {
    const params = paramsOf(path);
    this.ranges = Array.from({ length: MAX_RANGES }, (_, i) => {
      const limits = path.limits.filter(({ param }) => param === params[i]);
      return new Range(params[i] ?? 0, limits);
    });
    [this.first, this.second] = this.ranges;
    this.patterns = Array.from({ length: MAX_PATTERNS }, (_, i) => path.patterns[i] ?? ANY_BITS);
    this.timerWord = path.timer?.word ?? 0;
    this.timerMask = path.timer ? -1 : 0;
  }

  readTuning(store: Store): void {
    for (const range of this.ranges) range.readTuning(store.shared);
    if (this.path.timer) this.timerTicks = store.ticks(store.shared[~this.path.timer.seconds]);
  }
}

export class Quiet {
  /** By the index of a leaf. */
  private readonly tables: (Table | undefined)[];
  private readonly rangeCount: number;
  private readonly patternCount: number;
  private readonly dataTriggerCount: number;
  private readonly linkBits: number;
  private readonly lanesWord: number;
  private readonly lanesMask: number;
  private tunings = -1;

  constructor(private readonly store: Store) {
    const { model } = store;
    const lanesFitAWord = model.laneSlots.length * model.linkBits <= WORD_BITS;
    const paths = model.states
      .map((state) => (lanesFitAWord ? findQuietPath(model, state) : undefined))
      .map((path) => (path && fitsATable(path) ? path : undefined));
    this.tables = paths.map((path) => path && new Table(path));
    this.rangeCount = Math.max(...paths.map((path) => (path ? paramsOf(path).length : 0)));
    this.patternCount = Math.max(...paths.map((path) => path?.patterns.length ?? 0));
    this.dataTriggerCount = model.dataTriggers.length;
    this.linkBits = model.linkBits;
    this.lanesWord = model.laneSlots[0] / WORD_BITS;
    this.lanesMask = (-1 >>> (WORD_BITS - model.laneSlots.length * model.linkBits)) | 0;
  }

  /** In a step, deals with those from `from` on that are due and quiet. Returns the first that is not both. */
  pass(from: number): number {
    const { store, tables, rangeCount, patternCount, dataTriggerCount, linkBits, lanesWord, lanesMask } = this;
    if (this.tunings !== store.tuningVersion) this.readTuning();
    const { words, values, dueAt, rowWords, firings, tick, end } = store;
    let id = from;
    for (let row = id * rowWords; id < end && dueAt[id] <= tick; id++, row += rowWords) {
      // The leaf is in the last lane that is not 0.
      const lanes = words[row + lanesWord] & lanesMask;
      const table = tables[lanes >>> ((WORD_BITS - 1 - Math.clz32(lanes)) & -linkBits)];
      if (table === undefined) break;
      const { first, second, timerWord, timerMask, timerTicks } = table;
      const start = row >> 1;
      // Written out, since a call here is not always inlined.
      if (rangeCount > 0) {
        const one = values[start + first.param];
        const other = values[start + second.param];
        if (!(one >= first.min && one <= first.max && other >= second.min && other <= second.max)) break;
      }
      if (rangeCount > 2 && !(table.ranges[2].holds(values, start) && table.ranges[3].holds(values, start))) break;
      if (patternCount > 0 && !matches(table.patterns, words, row)) break;
      if (dataTriggerCount > 0 && firings.has(id)) break;
      const due = (words[row + timerWord] & timerMask) + timerTicks;
      if (due <= tick) break;
      dueAt[id] = due;
    }
    return id;
  }

  private readTuning(): void {
    this.tunings = this.store.tuningVersion;
    for (const table of this.tables) table?.readTuning(this.store);
  }
}

function paramsOf({ limits }: QuietPath): Operand[] {
  return [...new Set(limits.map(({ param }) => param))];
}

function fitsATable(path: QuietPath): boolean {
  return paramsOf(path).length <= MAX_RANGES && path.patterns.length <= MAX_PATTERNS;
}

function matches(patterns: Pattern[], words: Int32Array, row: number): boolean {
  return match(patterns[0], words, row) && match(patterns[1], words, row) && match(patterns[2], words, row);
}

function match({ word, mask, bits }: Pattern, words: Int32Array, row: number): boolean {
  return (words[row + word] & mask) === bits;
}
