import type { Model, Operand, State } from "../define/model.js";
import { WORD_BITS } from "../store/bits.js";
import { type Instruction, Op } from "./program.js";
import { UNFIRED } from "../store/store.js";

/** Where a param must be, against a shared value. */
export interface Limit {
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
export interface QuietPath {
  limits: Limit[];
  /** For flags, and for triggers that hold no firing. */
  patterns: Pattern[];
  /** It has not run out. */
  timer: { word: number; seconds: Operand } | undefined;
}

const MAX_TESTS = 16;

/** The shortest for an instance in `leaf`, if there is one. */
export function findQuietPath(model: Model, leaf: State): QuietPath | undefined {
  const active = model.states.filter((state) => state.contains(leaf));
  // Among regions, no one leaf says which transitions are tried.
  if (!leaf.isLeaf || active.some(({ parallel, update }) => parallel || update.length > 0)) return undefined;
  const seen = new Set<Instruction>();
  const queue: [Instruction, QuietPath][] = [[model.choosers[0], { limits: [], patterns: [], timer: undefined }]];
  for (const [start, path] of queue) {
    let step = skipKnown(start, active, model);
    while (isIdleTest(step, active, model)) step = skipKnown(step.yes!, active, model);
    if (step.op === Op.End) return path;
    if (seen.has(step) || path.limits.length + path.patterns.length === MAX_TESTS) continue;
    seen.add(step);
    for (const holds of [false, true]) {
      const longer = extend(path, step, holds, model);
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
function isIdleTest({ op, yes, no }: Instruction, active: State[], model: Model): boolean {
  return (op <= Op.Equal || op === Op.Flag) && skipKnown(yes!, active, model) === skipKnown(no!, active, model);
}

/** Undefined for what a path cannot hold, such as arithmetic, code or the choice of a transition. */
function extend(path: QuietPath, { op, a, b }: Instruction, holds: boolean, model: Model): QuietPath | undefined {
  if (op === Op.Flag) {
    const at = model.flagsSlot + a;
    const mask = 1 << (at % WORD_BITS);
    return withPattern(path, Math.floor(at / WORD_BITS), mask, holds ? mask : 0);
  }
  if (op === Op.Unfired && holds) return withPattern(path, a, -1, UNFIRED);
  if (op === Op.Due && !holds && b < 0 && !path.timer) return { ...path, timer: { word: a, seconds: b } };
  const limit = op <= Op.Equal ? limitOf(op, a, b, holds) : undefined;
  return limit && { ...path, limits: [...path.limits, limit] };
}

/** Flags of one word share a pattern. Undefined if the path has already asked for the opposite. */
function withPattern(path: QuietPath, word: number, mask: number, bits: number): QuietPath | undefined {
  const earlier = path.patterns.find((pattern) => pattern.word === word) ?? { word, mask: 0, bits: 0 };
  if (((earlier.bits ^ bits) & earlier.mask & mask) !== 0) return undefined;
  const others = path.patterns.filter((pattern) => pattern !== earlier);
  return { ...path, patterns: [...others, { word, mask: earlier.mask | mask, bits: earlier.bits | bits }] };
}

function limitOf(op: Op, a: Operand, b: Operand, holds: boolean): Limit | undefined {
  const [param, bound] = a < 0 ? [b, a] : [a, b];
  if (param < 0 || bound >= 0) return undefined;
  if (op === Op.Equal) return holds ? { param, side: "at", isStrict: false, bound } : undefined;
  return { param, side: (param === a) === holds ? "below" : "above", isStrict: (op === Op.Less) === holds, bound };
}
