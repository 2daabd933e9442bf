import type { Operand } from "../define/model.js";
import { ask, type Instruction } from "./program.js";
import { fraction } from "../store/random.js";
import type { Run } from "./run.js";

/** Leaves its result in the shared values, since returning a fraction would allocate. */
type Calculate = (run: Run, a: Operand, b: Operand, out: number) => void;

/** The rarer arithmetic. As instructions of its own it would slow the loop of every machine. */
const FUNCTIONS: Record<string, Calculate> = {
  "%"(run, a, b, out) {
    run.store.shared[out] = run.read(a) % run.read(b);
  },
  min(run, a, b, out) {
    run.store.shared[out] = Math.min(run.read(a), run.read(b));
  },
  max(run, a, b, out) {
    run.store.shared[out] = Math.max(run.read(a), run.read(b));
  },
  abs(run, a, _b, out) {
    run.store.shared[out] = Math.abs(run.read(a));
  },
  floor(run, a, _b, out) {
    run.store.shared[out] = Math.floor(run.read(a));
  },
  round(run, a, _b, out) {
    run.store.shared[out] = Math.round(run.read(a));
  },
  random(run, a, b, out) {
    const min = Math.ceil(Math.min(run.read(a), run.read(b)));
    const count = Math.floor(Math.max(run.read(a), run.read(b))) - min + 1;
    run.store.shared[out] = min + Math.floor(fraction(run.store.draw(run.id)) * count);
  },
};

export function callFunction(name: string, a: Operand, b: Operand, out: Operand, next: Instruction): Instruction {
  const calculate = FUNCTIONS[name];
  const call = (run: Run) => {
    calculate(run, a, b, ~out);
    return true;
  };
  return ask(call, next, next);
}
