import type { Operand, State, Trigger, Variable } from "../define/model.js";
import { type Node, print } from "../expression/parse.js";
import type { Value } from "../types.js";
import type { Store } from "../store/store.js";

export const CALCULATIONS: Record<string, (...values: number[]) => number | boolean> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  min: Math.min,
  max: Math.max,
  abs: Math.abs,
  floor: Math.floor,
  round: Math.round,
  clamp: (value, low, high) => Math.min(Math.max(value, low), high),
};

/** The value of one side of `and` or `or` that decides the result. */
const SETTLED_BY: Record<string, number | undefined> = { "&&": 0, "||": 1 };

/** Evaluates expressions for one instance without side effects: it writes nothing and calls no guard. */
export class Evaluator {
  private readonly overrides = new Map<Operand, number>();

  constructor(
    readonly store: Store,
    readonly id: number,
  ) {}

  /** From now on, reads `value` in place of what is stored. */
  override({ operand }: Variable, value: Value): void {
    this.overrides.set(operand, Number(value));
  }

  overrideFields({ fields }: Trigger, values: number[]): void {
    [...fields!.values()].forEach((field, index) => this.override(field, values[index]));
  }

  read(operand: Operand): number {
    return this.overrides.get(operand) ?? this.store.operand(this.id, operand);
  }

  private numberOf(variable: Variable): number {
    return this.overrides.get(variable.operand) ?? this.store.read(this.id, variable);
  }

  valueOf(variable: Variable): Value {
    return variable.boolean ? this.numberOf(variable) !== 0 : this.numberOf(variable);
  }

  isActive(state: State): boolean {
    return this.store.isActive(this.id, state);
  }

  activeChild(state: State): State {
    return state.children.find((child) => this.isActive(child))!;
  }

  /** A boolean is 0 or 1, or undefined if it depends on a guard. */
  evaluate(node: Node): number | undefined {
    switch (node.kind) {
      case "constant":
        return node.value;
      case "variable":
        return this.numberOf(node.variable);
      case "in":
        return Number(this.isActive(node.state));
      case "guard":
        return undefined;
      case "not":
        return calculate("==", [0, this.evaluate(node.operand)]);
      case "negate":
        return calculate("-", [0, this.evaluate(node.operand)]);
      case "function":
        return calculate(
          node.name,
          node.values.map((value) => this.evaluate(value)),
        );
      case "binary": {
        const sides = [this.evaluate(node.left), this.evaluate(node.right)];
        const settling = SETTLED_BY[node.operator];
        if (settling === undefined) return calculate(node.operator, sides);
        if (sides.includes(settling)) return settling;
        return sides.includes(undefined) ? undefined : 1 - settling;
      }
    }
  }

  /**
   * Prints the parts of a condition that cause `result`, with their values. With undefined, the parts that call code.
   */
  print(condition: Node, result: number | undefined): string {
    return print(this.decisive(condition, result), (variable) => this.valueOf(variable));
  }

  private decisive(node: Node, result: number | undefined): Node {
    if (node.kind === "not") return { ...node, operand: this.decisive(node.operand, calculate("==", [0, result])) };
    if (node.kind !== "binary" || SETTLED_BY[node.operator] === undefined) return node;
    let sides = [node.left, node.right];
    if (result === undefined || result === SETTLED_BY[node.operator]) {
      const giving = (value: number | undefined) => sides.filter((side) => this.evaluate(side) === value);
      const known = giving(result);
      sides = known.length > 0 ? known : giving(undefined);
      // Both sides call code, and either may have decided the result.
      if (known.length === 0 && sides.length !== 1) return node;
    }
    const [left, right] = sides.map((side) => this.decisive(side, result));
    return right ? { ...node, left, right } : left;
  }
}

function calculate(name: string, values: (number | undefined)[]): number | undefined {
  return values.includes(undefined) ? undefined : Number(CALCULATIONS[name](...(values as number[])));
}
