import type { Operand } from "../define/model.js";
import { ask, type Instruction } from "./program.js";
import { wholeBetween } from "../expression/calculations.js";
import type { Run } from "./run.js";

/** Writes its result to the shared values, since returning a float would allocate. */
type Calculate = (run: Run, a: Operand, b: Operand, out: number) => void;

/** The less common arithmetic. Giving each its own opcode would slow the interpreter for every machine. */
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
    run.store.shared[out] = wholeBetween(run.read(a), run.read(b), run.random());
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
