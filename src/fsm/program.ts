import type { Operand } from "./model.js";
import type { Run } from "./run.js";

export const enum Op {
  Less,
  AtMost,
  Equal,
  Add,
  Subtract,
  Multiply,
  Divide,
  Ask,
  Done,
}

/**
 * Expressions run as linked instructions over typed arrays. Closures would be as short, but each one
 * that returns a fraction allocates.
 */
export class Instruction {
  constructor(
    readonly op: Op,
    readonly a: Operand,
    readonly b: Operand,
    /** What follows a true comparison, and all arithmetic. */
    readonly yes: Instruction | undefined,
    readonly no: Instruction | undefined,
    readonly out: Operand = -1,
    readonly ask: ((run: Run) => boolean) | undefined = undefined,
  ) {}
}

export const YES = new Instruction(Op.Done, 0, 0, undefined, undefined);
export const NO = new Instruction(Op.Done, 0, 0, undefined, undefined);

export function execute(start: Instruction, run: Run): boolean {
  const { store } = run;
  const { shared } = store;
  const params = run.row >> 1;
  let step = start;
  for (let op = step.op; op !== Op.Done; op = step.op) {
    let holds = true;
    if (op === Op.Ask) {
      holds = step.ask!(run);
    } else {
      const a = step.a >= 0 ? store.values[params + step.a] : shared[~step.a];
      const b = step.b >= 0 ? store.values[params + step.b] : shared[~step.b];
      if (op === Op.Less) holds = a < b;
      else if (op === Op.AtMost) holds = a <= b;
      else if (op === Op.Equal) holds = a === b;
      else shared[~step.out] = op === Op.Add ? a + b : op === Op.Subtract ? a - b : op === Op.Multiply ? a * b : a / b;
    }
    step = holds ? step.yes! : step.no!;
  }
  return step === YES;
}
