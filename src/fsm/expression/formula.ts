import { callFunction } from "../run/functions.js";
import { ask, END, execute, Instruction, Op } from "../run/program.js";
import type { Run } from "../run/run.js";
import type { Guard, Value } from "../types.js";
import type { Context } from "../define/context.js";
import { refusePromise } from "../define/invoke.js";
import { type Condition, type Model, NO_FLAG, type Operand, type State } from "../define/model.js";
import { type Node, parseExpression, print } from "./parse.js";

const ARITHMETIC: Record<string, Op> = { "+": Op.Add, "-": Op.Subtract, "*": Op.Multiply, "/": Op.Divide };

/** A compiled expression. Once the instructions from `start` have run, the result is at `operand`. */
export interface Formula {
  start: Instruction;
  operand: Operand;
  boolean: boolean;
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
  const node = parseExpression(source, "boolean", context);
  return {
    link: (yes, no) => branch(node, yes, no, context.model),
    text: print(node),
    callsCode: context.guardCalls > guardCalls,
    node,
  };
}

export function compileFormula(source: unknown, type: "number" | "boolean" | "any", context: Context): Formula {
  return formula(parseExpression(source, type, context), context.model);
}

export function evaluate({ start, operand, boolean }: Formula, run: Run): Value {
  execute(start, run);
  return boolean ? run.read(operand) !== 0 : run.read(operand);
}

function formula(node: Node, model: Model): Formula {
  const operand = place(node, model);
  return { start: compute(node, operand, END, model), operand, boolean: node.boolean, node };
}

function place(node: Node, model: Model): Operand {
  return node.kind === "variable" ? node.variable.operand : model.share(node.kind === "constant" ? node.value : 0);
}

/** Instructions that leave the node's value at `out`, then go on to `next`. */
function compute(node: Node, out: Operand, next: Instruction, model: Model): Instruction {
  if (node.kind === "constant" || (node.kind === "variable" && node.variable.flag === NO_FLAG)) return next;
  const constant = (value: number): Node => ({ kind: "constant", value, boolean: false });
  const apply = (op: Op, left: Node, right: Node) =>
    withOperands(left, right, model, (a, b) => new Instruction(op, a, b, next, next, out));
  const applyFunction = (name: string, left: Node, right: Node) =>
    withOperands(left, right, model, (a, b) => callFunction(name, a, b, out, next));

  if (node.kind === "binary" && node.operator === "%") return applyFunction("%", node.left, node.right);
  if (node.kind === "negate") return apply(Op.Subtract, constant(0), node.operand);
  if (node.kind === "function") {
    const { name, values } = node;
    const call = (inner: string, some: Node[]): Node => ({ ...node, name: inner, values: some });
    if (name === "clamp") return applyFunction("min", call("max", values.slice(0, 2)), values[2]);
    const second = values.length > 2 ? call(name, values.slice(1)) : (values[1] ?? constant(0));
    return applyFunction(name, values[0], second);
  }
  if (node.kind === "binary" && !node.boolean) return apply(ARITHMETIC[node.operator], node.left, node.right);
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
      return branch(node.operand, no, yes, model);
    case "function":
      throw new TypeError("A number is not a condition.");
    case "in":
      return ask((run) => run.isActive(node.state), yes, no);
    case "guard": {
      const values = node.values.map((value) => formula(value, model));
      return callGuard(node.guard, values, node.caller, yes, no);
    }
    case "binary": {
      const { operator, left, right } = node;
      if (operator === "&&") return branch(left, branch(right, yes, no, model), no, model);
      if (operator === "||") return branch(left, yes, branch(right, yes, no, model), model);
      return withOperands(left, right, model, (a, b) => {
        if (operator === "==") return new Instruction(Op.Equal, a, b, yes, no);
        if (operator === "!=") return new Instruction(Op.Equal, a, b, no, yes);
        const op = operator.endsWith("=") ? Op.AtMost : Op.Less;
        return operator.startsWith("<") ? new Instruction(op, a, b, yes, no) : new Instruction(op, b, a, yes, no);
      });
    }
  }
}

function callGuard(guard: Guard, values: Formula[], caller: State, yes: Instruction, no: Instruction) {
  const scratch = values.map((): Value => 0);
  const call = (run: Run) => {
    // A guard can read anything, so it must be called again in the next step.
    run.dueNextStep();
    if (run.isDryRun) return false;
    run.state = caller;
    for (let i = 0; i < values.length; i++) scratch[i] = evaluate(values[i], run);
    return Boolean(refusePromise(guard(run.self, ...scratch), "a guard"));
  };
  return ask(call, yes, no);
}
