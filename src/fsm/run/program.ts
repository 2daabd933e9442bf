import type { Operand } from "../define/model.js";
import { toTicks } from "../define/time.js";
import { readBits } from "../store/bits.js";
import type { Run } from "./run.js";
import { UNFIRED } from "../store/store.js";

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
  /** Jumps to `model.choosers[b + index]`, where `index` is that of the active state in the lane at `a`. */
  Descend,
  /** Whether `b` seconds have passed since the tick in word `a`. */
  Due,
  /** Whether the trigger at `a` holds no firing. */
  Unfired,
  /** Calls the instruction's `ask` function. */
  Ask,
  End,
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
    /** The next instruction after a test that holds, and after arithmetic. */
    readonly yes: Instruction | undefined,
    readonly no: Instruction | undefined,
    readonly out: Operand = -1,
    readonly ask: ((run: Run) => boolean) | undefined = undefined,
  ) {}
}

export const END = new Instruction(Op.End, 0, 0, undefined, undefined);

export function ask(question: (run: Run) => boolean, yes: Instruction, no: Instruction): Instruction {
  return new Instruction(Op.Ask, 0, 0, yes, no, -1, question);
}

export function execute(start: Instruction, run: Run): void {
  const { store, row } = run;
  const { shared, model, linkMask } = store;
  let { words, values } = store;
  const params = row >> 1;
  for (let step = start; ;) {
    const { a, b } = step;
    // Each case gives a real boolean, since branching on a value of unknown type is several times slower.
    let holds = true;
    switch (step.op) {
      case Op.Less:
        holds = (a >= 0 ? values[params + a] : shared[~a]) < (b >= 0 ? values[params + b] : shared[~b]);
        break;
      case Op.AtMost:
        holds = (a >= 0 ? values[params + a] : shared[~a]) <= (b >= 0 ? values[params + b] : shared[~b]);
        break;
      case Op.Equal:
        holds = (a >= 0 ? values[params + a] : shared[~a]) === (b >= 0 ? values[params + b] : shared[~b]);
        break;
      case Op.Add:
      case Op.Subtract:
      case Op.Multiply:
      case Op.Divide:
        calculate(step, run);
        break;
      case Op.Flag:
        holds = readBits(words, row, model.flagsSlot + a, 1) !== 0;
        break;
      case Op.Active:
        holds = readBits(words, row, a, linkMask) === b;
        break;
      case Op.Descend:
        step = model.choosers[b + readBits(words, row, a, linkMask)];
        continue;
      case Op.Due:
        holds = run.hasReached(words[row + a] + toTicks(b >= 0 ? values[params + b] : shared[~b], store.tickRate));
        break;
      case Op.Unfired:
        holds = words[row + a] === UNFIRED;
        break;
      case Op.Ask:
        holds = step.ask!(run) === true;
        // A guard may have spawned an instance, which can reallocate the rows.
        ({ words, values } = store);
        break;
      case Op.End:
        return;
    }
    step = holds ? step.yes! : step.no!;
  }
}

function calculate({ op, a, b, out }: Instruction, run: Run): void {
  const x = run.read(a);
  const y = run.read(b);
  run.store.shared[~out] = op === Op.Add ? x + y : op === Op.Subtract ? x - y : op === Op.Multiply ? x * y : x / y;
}
