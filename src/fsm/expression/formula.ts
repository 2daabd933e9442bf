import type { Context } from "../define/context.js";
import { refusePromise } from "../define/invoke.js";
import { type Condition, type Model, NO_FLAG, type Operand, type State } from "../define/model.js";
import { callFunction } from "../run/functions.js";
import { ask, END, execute, Instruction, Op } from "../run/program.js";
import type { Run } from "../run/run.js";
import type { Guard, Value } from "../types.js";
import { BOOLEAN, type Datum, NUMBER } from "../values/types.js";
import { termOf } from "./compute.js";
import { constantNode, isArithmetic, type Node, someNode } from "./node.js";
import { parseExpression } from "./parse.js";
import { print } from "./print.js";
import { WORK } from "./scope.js";
import type { Term } from "./term.js";

/* Compiles expressions for a step: arithmetic into instructions, and any other into closures. */

const ARITHMETIC: Record<string, Op> = { "+": Op.Add, "-": Op.Subtract, "*": Op.Multiply, "/": Op.Divide };

/** Gives an expression's value, or undefined if it reached something missing. */
export type Reader<T = Datum> = (run: Run) => T | undefined;

/** An expression that gives a number. Once the instructions from `start` have run, the result is at `operand`. */
export interface Formula {
  start: Instruction;
  operand: Operand;
  node: Node;
}

export function compileCondition(source: unknown, context: Context): Condition {
  if (typeof source === "function") {
    context.callsUncheckedCode = true;
    const state = context.current!;
    const text = `${source.name === "when" ? "condition" : source.name}()`;
    return {
      link: (yes, no) => callGuard(source as Guard, [], state, yes, no),
      text,
      callsCode: true,
      node: undefined,
    };
  }
  const { guardCalls } = context;
  const node = parseExpression(source, BOOLEAN, context);
  const expression = isArithmetic(node) ? undefined : new DataExpression(node, true);
  return {
    link: (yes, no) =>
      expression ? ask((run) => expression.get(run) === 1, yes, no) : branch(node, yes, no, context.model),
    text: print(node),
    callsCode: context.guardCalls > guardCalls,
    node,
  };
}

/** What is missing gives NaN. */
export function formula(node: Node, model: Model): Formula {
  if (isArithmetic(node)) {
    const operand = place(node, model);
    return { start: compute(node, operand, END, model), operand, node };
  }
  const [expression, operand] = [new DataExpression(node), model.share(0)];
  const store = (run: Run) => {
    const value = (expression.get(run) as number | undefined) ?? NaN;
    run.store.shared[~operand] = value;
    return true;
  };
  return { start: ask(store, END, END), operand, node };
}

export function readerOf(node: Node, model: Model): Reader {
  if (!isArithmetic(node)) {
    const expression = new DataExpression(node);
    return (run) => expression.get(run);
  }
  const { start, operand } = formula(node, model);
  return (run) => {
    execute(start, run);
    return run.read(operand);
  };
}

/** Holds the expression to its limit of work, and tells the host of a result that a predicting client cannot have had. */
class DataExpression {
  private readonly term: Term;
  private readonly isRemote: boolean;
  private readonly isCounted: boolean;

  constructor(
    private readonly node: Node,
    private readonly isCondition = false,
  ) {
    this.term = termOf(node);
    this.isRemote = someNode(node, (part) => part.kind === "query" && part.query.isRemote);
    this.isCounted = someNode(
      node,
      (part) => part.kind === "collection" || (part.kind === "query" && part.form === "call"),
    );
  }

  get(run: Run): Datum | undefined {
    run.work = this.isCounted ? run.workLimit : WORK.most;
    run.isAborted = false;
    const value = this.term.get(run);
    if (run.work < 0) run.onTooMuchWork(this.node);
    if (this.isRemote && (!this.isCondition || value === 1)) run.host?.onRemoteRead?.(run.id);
    return run.isAborted ? undefined : value;
  }
}

function place(node: Node, model: Model): Operand {
  return node.kind === "variable"
    ? node.variable.operand
    : model.share(node.kind === "constant" ? (node.value as number) : 0);
}

/** Instructions that leave the node's value at `out`, then go on to `next`. */
function compute(node: Node, out: Operand, next: Instruction, model: Model): Instruction {
  if (node.kind === "constant" || (node.kind === "variable" && node.variable.flag === NO_FLAG)) return next;
  const constant = (value: number): Node => constantNode(NUMBER, value);
  const [first, second] = node.values;
  const apply = (op: Op, left: Node, right: Node) =>
    withOperands(left, right, model, (a, b) => new Instruction(op, a, b, next, next, out));
  const applyFunction = (name: string, left: Node, right: Node) =>
    withOperands(left, right, model, (a, b) => callFunction(name, a, b, out, next));

  if (node.kind === "binary" && node.operator === "%") return applyFunction("%", first, second);
  if (node.kind === "negate") return apply(Op.Subtract, constant(0), first);
  if (node.kind === "function") {
    const { name, values } = node;
    const call = (inner: string, some: Node[]): Node => ({ ...node, name: inner, values: some });
    if (name === "clamp") return applyFunction("min", call("max", values.slice(0, 2)), values[2]);
    return applyFunction(name, first, values.length > 2 ? call(name, values.slice(1)) : (second ?? constant(0)));
  }
  if (node.kind === "binary" && node.type.kind === "number") return apply(ARITHMETIC[node.operator], first, second);
  return branch(node, apply(Op.Add, constant(0), constant(1)), apply(Op.Add, constant(0), constant(0)), model);
}

function withOperands(left: Node, right: Node, model: Model, use: (a: Operand, b: Operand) => Instruction) {
  const [a, b] = [place(left, model), place(right, model)];
  return compute(left, a, compute(right, b, use(a, b), model), model);
}

/** Instructions that go on to `yes` if the node holds, and else to `no`. */
function branch(node: Node, yes: Instruction, no: Instruction, model: Model): Instruction {
  switch (node.kind) {
    case "constant":
      return node.value ? yes : no;
    case "variable":
      if (node.variable.flag !== NO_FLAG) return new Instruction(Op.Flag, node.variable.flag, 0, yes, no);
      return new Instruction(Op.Equal, node.variable.operand, model.share(0), no, yes);
    case "not":
    case "negate":
      return branch(node.values[0], no, yes, model);
    case "in":
      return ask((run) => run.isActive(node.state), yes, no);
    case "guard": {
      const values = node.values.map((value) => formula(value, model));
      return callGuard(node.guard, values, node.caller, yes, no);
    }
    case "binary": {
      const { operator } = node;
      const [left, right] = node.values;
      if (operator === "&&") return branch(left, branch(right, yes, no, model), no, model);
      if (operator === "||") return branch(left, yes, branch(right, yes, no, model), model);
      return withOperands(left, right, model, (a, b) => {
        if (operator === "==") return new Instruction(Op.Equal, a, b, yes, no);
        if (operator === "!=") return new Instruction(Op.Equal, a, b, no, yes);
        const op = operator.endsWith("=") ? Op.AtMost : Op.Less;
        return operator.startsWith("<") ? new Instruction(op, a, b, yes, no) : new Instruction(op, b, a, yes, no);
      });
    }
    default:
      throw new TypeError(`${print(node)} is not a condition.`);
  }
}

function callGuard(guard: Guard, values: Formula[], caller: State, yes: Instruction, no: Instruction) {
  const scratch = values.map((): Value => 0);
  const call = (run: Run) => {
    // A guard can read anything, so it must be called again in the next step.
    run.dueNextStep();
    if (run.isDryRun) return false;
    run.state = caller;
    for (let i = 0; i < values.length; i++) {
      const { start, operand, node } = values[i];
      execute(start, run);
      scratch[i] = node.type.kind === "boolean" ? run.read(operand) !== 0 : run.read(operand);
    }
    // Spreading is slow even when there is nothing to spread.
    const result = values.length === 0 ? guard(run.self) : guard(run.self, ...scratch);
    return Boolean(refusePromise(result, "a guard"));
  };
  return ask(call, yes, no);
}
