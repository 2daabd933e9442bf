import type { Operand } from "../define/model.js";
import { toTicks } from "../define/time.js";
import { readBits } from "./bits.js";
import type { Run } from "./run.js";

export const enum Op {
  Less,
  AtMost,
  Equal,
  Add,
  Subtract,
  Multiply,
  Divide,
  /** Whether flag `a` is set. */
  Flag,
  /** Whether the lane at `a` holds state `b`. */
  Active,
  /** Goes on with whichever state the lane at `a` holds, in the program whose starts are listed from `b` on. */
  Descend,
  /** Whether `b` seconds have passed since the tick in word `a`. */
  Due,
  Ask,
  Yes,
  No,
}

/**
 * Expressions, and a machine's whole way of choosing, run as linked instructions in one loop. Closures would be
 * as short, but twice as slow, and each one that returns a fraction allocates.
 */
export class Instruction {
  constructor(
    readonly op: Op,
    readonly a: number,
    readonly b: number,
    /** What follows a test that holds, and all arithmetic. */
    readonly yes: Instruction | undefined,
    readonly no: Instruction | undefined,
    readonly out: Operand = -1,
    readonly ask: ((run: Run) => boolean) | undefined = undefined,
  ) {}
}

export const YES = new Instruction(Op.Yes, 0, 0, undefined, undefined);
export const NO = new Instruction(Op.No, 0, 0, undefined, undefined);

export function ask(question: (run: Run) => boolean, yes: Instruction, no: Instruction): Instruction {
  return new Instruction(Op.Ask, 0, 0, yes, no, -1, question);
}

export function execute(start: Instruction, run: Run): boolean {
  const { store, row } = run;
  const { shared, model, linkMask } = store;
  let { words, values } = store;
  const params = row >> 1;
  for (let step = start; ;) {
    const { op } = step;
    let holds = true;
    if (op <= Op.Divide) {
      const a = step.a >= 0 ? values[params + step.a] : shared[~step.a];
      const b = step.b >= 0 ? values[params + step.b] : shared[~step.b];
      if (op === Op.Less) holds = a < b;
      else if (op === Op.AtMost) holds = a <= b;
      else if (op === Op.Equal) holds = a === b;
      else shared[~step.out] = op === Op.Add ? a + b : op === Op.Subtract ? a - b : op === Op.Multiply ? a * b : a / b;
    } else if (op >= Op.Yes) {
      return op === Op.Yes;
    } else if (op === Op.Descend) {
      step = model.choosers[step.b + readBits(words, row, step.a, linkMask)];
      continue;
    } else if (op === Op.Due) {
      const seconds = step.b >= 0 ? values[params + step.b] : shared[~step.b];
      holds = run.hasReached(words[row + step.a] + toTicks(seconds, store.tickRate));
    } else if (op === Op.Active) {
      holds = readBits(words, row, step.a, linkMask) === step.b;
    } else if (op === Op.Flag) {
      holds = readBits(words, row, model.flagsSlot + step.a, 1) !== 0;
    } else {
      holds = step.ask!(run);
      // A guard may have spawned, and so moved the rows.
      ({ words, values } = store);
    }
    step = holds ? step.yes! : step.no!;
  }
}
