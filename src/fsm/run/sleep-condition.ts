import type { Model, Operand, State } from "../define/model.js";
import { WORD_BITS } from "../store/bits.js";
import { type Instruction, Op } from "./program.js";
import { UNFIRED } from "../store/store.js";

/** A comparison of a param with a constant or a tuning value. */
export interface Comparison {
  param: Operand;
  side: "below" | "at" | "above";
  isStrict: boolean;
  bound: Operand;
}

/** A test that a word of the row, under a mask, equals `bits`. */
export interface Pattern {
  word: number;
  mask: number;
  bits: number;
}

/** Tests that together prove that a step would choose no transition and call no code. */
export interface SleepCondition {
  comparisons: Comparison[];
  /** For flags, and for triggers that hold no firing. */
  patterns: Pattern[];
  /** A timer that must still be running. */
  timer: { word: number; seconds: Operand } | undefined;
}

const MAX_TESTS = 16;

/** The condition with the fewest tests for an instance in `leaf`, found by a breadth-first search of the program. */
export function findSleepCondition(model: Model, leaf: State): SleepCondition | undefined {
  const active = model.states.filter((state) => state.contains(leaf));
  // With regions, one leaf does not determine which transitions are tried.
  if (!leaf.isLeaf || active.some(({ parallel, update }) => parallel || update.length > 0)) return undefined;
  const seen = new Set<Instruction>();
  const queue: [Instruction, SleepCondition][] = [
    [model.choosers[0], { comparisons: [], patterns: [], timer: undefined }],
  ];
  for (const [start, condition] of queue) {
    let step = skipKnown(start, active, model);
    while (isRedundantTest(step, active, model)) step = skipKnown(step.yes!, active, model);
    if (step.op === Op.End) return condition;
    if (seen.has(step) || condition.comparisons.length + condition.patterns.length === MAX_TESTS) continue;
    seen.add(step);
    for (const holds of [false, true]) {
      const longer = extend(condition, step, holds, model);
      if (longer) queue.push([holds ? step.yes! : step.no!, longer]);
    }
  }
  return undefined;
}

/** Skips the instructions whose results follow from the active states alone. */
function skipKnown(start: Instruction, active: State[], model: Model): Instruction {
  let step = start;
  while (step.op === Op.Descend || step.op === Op.Active) {
    const { op, a, b, yes, no } = step;
    const index = active.find(({ slot }) => slot === a)?.index;
    step = op === Op.Descend ? model.choosers[b + index!] : index === b ? yes! : no!;
  }
  return step;
}

/** Whether both results lead to the same instruction, as for a transition to a state that is already active. */
function isRedundantTest({ op, yes, no }: Instruction, active: State[], model: Model): boolean {
  return (op <= Op.Equal || op === Op.Flag) && skipKnown(yes!, active, model) === skipKnown(no!, active, model);
}

/** Adds a test to the condition. Undefined if the instruction is arithmetic, calls code or chooses a transition. */
function extend(
  condition: SleepCondition,
  { op, a, b }: Instruction,
  holds: boolean,
  model: Model,
): SleepCondition | undefined {
  if (op === Op.Flag) {
    const at = model.flagsSlot + a;
    const mask = 1 << (at % WORD_BITS);
    return withPattern(condition, Math.floor(at / WORD_BITS), mask, holds ? mask : 0);
  }
  if (op === Op.Unfired && holds) return withPattern(condition, a, -1, UNFIRED);
  if (op === Op.Due && !holds && b < 0 && !condition.timer) return { ...condition, timer: { word: a, seconds: b } };
  const comparison = op <= Op.Equal ? comparisonOf(op, a, b, holds) : undefined;
  return comparison && { ...condition, comparisons: [...condition.comparisons, comparison] };
}

/** Merges flags of one word into one pattern. Undefined if the condition already requires the opposite. */
function withPattern(condition: SleepCondition, word: number, mask: number, bits: number): SleepCondition | undefined {
  const earlier = condition.patterns.find((pattern) => pattern.word === word) ?? { word, mask: 0, bits: 0 };
  if (((earlier.bits ^ bits) & earlier.mask & mask) !== 0) return undefined;
  const others = condition.patterns.filter((pattern) => pattern !== earlier);
  return { ...condition, patterns: [...others, { word, mask: earlier.mask | mask, bits: earlier.bits | bits }] };
}

function comparisonOf(op: Op, a: Operand, b: Operand, holds: boolean): Comparison | undefined {
  const [param, bound] = a < 0 ? [b, a] : [a, b];
  if (param < 0 || bound >= 0) return undefined;
  if (op === Op.Equal) return holds ? { param, side: "at", isStrict: false, bound } : undefined;
  return { param, side: (param === a) === holds ? "below" : "above", isStrict: (op === Op.Less) === holds, bound };
}
