import type { Operand } from "../define/model.js";
import { WORD_BITS } from "../store/bits.js";
import { NEVER } from "../store/due.js";
import { findSleepCondition, type Comparison, type Pattern, type SleepCondition } from "./sleep-condition.js";
import type { Store } from "../store/store.js";

/*
 * Most changes of a value cause no transition. So each leaf has a table that holds its sleep condition: ranges for some
 * params, bit patterns for some words, and a timer that must still be running. An instance that matches is put back to
 * sleep, as its step would have done. All tables have one shape, since branching on the state would double the cost.
 */

const MAX_RANGES = 4;
const MAX_PATTERNS = 3;
const ANY_BITS: Pattern = { word: 0, mask: 0, bits: 0 };

class ParamRange {
  min = -Infinity;
  max = Infinity;

  constructor(
    readonly param: Operand,
    private readonly comparisons: Comparison[],
  ) {}

  holds(values: Float64Array, start: number): boolean {
    const value = values[start + this.param];
    return value >= this.min && value <= this.max;
  }

  /** Recomputes the bounds. Too narrow a range is safe, since a value outside it only causes a full step. */
  readTuning(shared: Float64Array): void {
    this.min = -Infinity;
    this.max = Infinity;
    for (const { bound, side, isStrict } of this.comparisons) {
      const value = shared[~bound];
      let gap = 0;
      // An infinite strict bound gives NaN, which no value passes.
      if (isStrict) gap = Number.isFinite(value) ? Math.abs(value) * Number.EPSILON + Number.MIN_VALUE : NaN;
      if (side !== "below") this.min = Math.max(this.min, value + gap);
      if (side !== "above") this.max = Math.min(this.max, value - gap);
    }
  }
}

class LeafTable {
  readonly ranges: ParamRange[];
  readonly first: ParamRange;
  readonly second: ParamRange;
  readonly patterns: Pattern[];
  readonly timerWord: number;
  /** With no timer, the mask is 0 and the ticks are NEVER, so the due tick is always NEVER. */
  readonly timerMask: number;
  timerTicks = NEVER;

  constructor(private readonly condition: SleepCondition) {
    const params = paramsOf(condition);
    this.ranges = Array.from({ length: MAX_RANGES }, (_, i) => {
      const comparisons = condition.comparisons.filter(({ param }) => param === params[i]);
      return new ParamRange(params[i] ?? 0, comparisons);
    });
    [this.first, this.second] = this.ranges;
    this.patterns = Array.from({ length: MAX_PATTERNS }, (_, i) => condition.patterns[i] ?? ANY_BITS);
    this.timerWord = condition.timer?.word ?? 0;
    this.timerMask = condition.timer ? -1 : 0;
  }

  readTuning(store: Store): void {
    for (const range of this.ranges) range.readTuning(store.shared);
    if (this.condition.timer) this.timerTicks = store.ticks(store.shared[~this.condition.timer.seconds]);
  }
}

/** Puts due instances back to sleep without a step, where their leaf's table shows that the step would do nothing. */
export class SleepFilter {
  /** By the index of a leaf. */
  private readonly tables: (LeafTable | undefined)[];
  private readonly rangeCount: number;
  private readonly patternCount: number;
  private readonly dataTriggerCount: number;
  private readonly linkBits: number;
  private readonly lanesWord: number;
  private readonly lanesMask: number;
  private tuningVersion = -1;

  constructor(private readonly store: Store) {
    const { model } = store;
    const lanesFitAWord = model.laneSlots.length * model.linkBits <= WORD_BITS;
    const conditions = model.states
      .map((state) => (lanesFitAWord ? findSleepCondition(model, state) : undefined))
      .map((condition) => (condition && fitsTable(condition) ? condition : undefined));
    this.tables = conditions.map((condition) => condition && new LeafTable(condition));
    this.rangeCount = Math.max(...conditions.map((condition) => (condition ? paramsOf(condition).length : 0)));
    this.patternCount = Math.max(...conditions.map((condition) => condition?.patterns.length ?? 0));
    this.dataTriggerCount = model.dataTriggers.length;
    this.linkBits = model.linkBits;
    this.lanesWord = model.laneSlots[0] / WORD_BITS;
    this.lanesMask = (-1 >>> (WORD_BITS - model.laneSlots.length * model.linkBits)) | 0;
  }

  /** Puts consecutive due instances back to sleep, starting at `from`. Returns the first id that it could not. */
  skip(from: number): number {
    const { store, tables, rangeCount, patternCount, dataTriggerCount, linkBits, lanesWord, lanesMask } = this;
    if (this.tuningVersion !== store.tuningVersion) this.readTuning();
    const { words, values, dueAt, rowWords, firings, tick, end } = store;
    let id = from;
    for (let row = id * rowWords; id < end && dueAt[id] <= tick; id++, row += rowWords) {
      // The leaf is in the last lane that is not 0.
      const lanes = words[row + lanesWord] & lanesMask;
      const table = tables[lanes >>> ((WORD_BITS - 1 - Math.clz32(lanes)) & -linkBits)];
      if (table === undefined) break;
      const { first, second, timerWord, timerMask, timerTicks } = table;
      const start = row >> 1;
      // Inlined by hand, since V8 does not always inline a call here.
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
    this.tuningVersion = this.store.tuningVersion;
    for (const table of this.tables) table?.readTuning(this.store);
  }
}

function paramsOf({ comparisons }: SleepCondition): Operand[] {
  return [...new Set(comparisons.map(({ param }) => param))];
}

function fitsTable(condition: SleepCondition): boolean {
  return paramsOf(condition).length <= MAX_RANGES && condition.patterns.length <= MAX_PATTERNS;
}

function matches(patterns: Pattern[], words: Int32Array, row: number): boolean {
  return match(patterns[0], words, row) && match(patterns[1], words, row) && match(patterns[2], words, row);
}

function match({ word, mask, bits }: Pattern, words: Int32Array, row: number): boolean {
  return (words[row + word] & mask) === bits;
}
