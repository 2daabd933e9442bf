import type { Model, Operand, State } from "../define/model.js";
import { WORD_BITS } from "../store/bits.js";
import { type Instruction, Op } from "./program.js";
import { UNFIRED } from "../store/store.js";

/** Where a param must be, against a shared value. */
export interface Comparison {
  param: Operand;
  side: "below" | "at" | "above";
  isStrict: boolean;
  bound: Operand;
}

/** What a mask must leave of a word. */
export interface Pattern {
  word: number;
  mask: number;
  bits: number;
}

/** The tests along one way through the program that chooses nothing and calls no code. */
export interface SleepCondition {
  comparisons: Comparison[];
  /** For flags, and for triggers that hold no firing. */
  patterns: Pattern[];
  /** It has not run out. */
  timer: { word: number; seconds: Operand } | undefined;
}

const MAX_TESTS = 16;

/** The shortest for an instance in `leaf`, if there is one. */
export function findSleepCondition(model: Model, leaf: State): SleepCondition | undefined {
  const active = model.states.filter((state) => state.contains(leaf));
  // Among regions, no one leaf says which transitions are tried.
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

/** Goes past the instructions whose answers the active states give. */
function skipKnown(start: Instruction, active: State[], model: Model): Instruction {
  let step = start;
  while (step.op === Op.Descend || step.op === Op.Active) {
    const { op, a, b, yes, no } = step;
    const index = active.find(({ slot }) => slot === a)?.index;
    step = op === Op.Descend ? model.choosers[b + index!] : index === b ? yes! : no!;
  }
  return step;
}

/** Whether both answers lead to one place, as they do for the way into a state that is already active. */
function isRedundantTest({ op, yes, no }: Instruction, active: State[], model: Model): boolean {
  return (op <= Op.Equal || op === Op.Flag) && skipKnown(yes!, active, model) === skipKnown(no!, active, model);
}

/** Undefined for what a condition cannot hold, such as arithmetic, code or the choice of a transition. */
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

/** Flags of one word share a pattern. Undefined if the condition has already asked for the opposite. */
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
