import type { Operand, State, Trigger, Variable } from "../define/model.js";
import { termOf } from "../expression/compute.js";
import { type Node, someNode } from "../expression/node.js";
import { formatValue, print, printRead } from "../expression/print.js";
import { Scope } from "../expression/scope.js";
import type { Term } from "../expression/term.js";
import type { Store } from "../store/store.js";
import type { Value } from "../types.js";
import { toDatum, toPlain } from "../values/plain.js";
import { type Datum, isNumeric, isScalar } from "../values/types.js";

/** What a condition comes to. `unknown` depends on a guard. */
type Outcome = boolean | "unknown" | "missing";

/** The outcome of one side of `and` or `or` that decides the result. */
const SETTLED_BY: Record<string, boolean | undefined> = { "&&": false, "||": true };

const terms = new WeakMap<Node, Term>();

/** Evaluates expressions for one instance without side effects: it writes nothing and calls no guard. */
export class Evaluator extends Scope {
  /** By operand, of which each variable has its own. */
  private readonly overrides = new Map<Operand, Datum>();
  private missed: Node | undefined;

  constructor(store: Store, id: number) {
    super(store);
    this.id = id;
  }

  /** From now on, reads `value` in place of the number or boolean that is stored. */
  override(variable: Variable, value: Value): void {
    if (isNumeric(variable.type)) this.overrides.set(variable.operand, toDatum(variable, value));
  }

  overrideFields({ fields }: Trigger, values: Datum[]): void {
    [...fields!.values()].forEach(({ operand }, index) => this.overrides.set(operand, values[index]));
  }

  read(operand: Operand): number {
    return (this.overrides.get(operand) as number | undefined) ?? this.store.operand(this.id, operand);
  }

  datumOf(variable: Variable): Datum {
    return this.overrides.get(variable.operand) ?? this.store.datumOf(this.id, variable);
  }

  plainOf(variable: Variable): Value {
    return toPlain(variable.type, this.datumOf(variable));
  }

  isActive(state: State): boolean {
    return this.store.isActive(this.id, state);
  }

  activeChild(state: State): State {
    return state.children.find((child) => this.isActive(child))!;
  }

  dueNextStep(): void {}

  callGuard(): boolean {
    this.abort();
    return false;
  }

  /** Only actions draw, and those are not explained. */
  random(): number {
    return 0;
  }

  override miss(node: Node): undefined {
    this.missed = node;
    return undefined;
  }

  /** Undefined if something is missing, or it depends on a guard. */
  evaluate(node: Node): Datum | undefined {
    if (!terms.has(node)) terms.set(node, termOf(node));
    this.work = this.workLimit;
    this.isAborted = false;
    const value = terms.get(node)!.get(this);
    return this.isAborted ? undefined : value;
  }

  /** NaN in place of undefined. */
  score(node: Node): number {
    return (this.evaluate(node) as number | undefined) ?? NaN;
  }

  /** Undefined if it depends on a guard. */
  holds(condition: Node): boolean | undefined {
    const outcome = this.outcomeOf(condition);
    return outcome === "unknown" ? undefined : outcome === true;
  }

  /** Prints the parts of a condition that cause `result`, with their values. With undefined, the parts that call code. */
  print(condition: Node, result: boolean | undefined): string {
    if (result !== false || this.outcomeOf(condition) !== "missing")
      return print(this.decisive(condition, result ?? "unknown"), this.annotate);
    if (this.work < 0) return `${print(condition)}, which goes through more than ${this.workLimit} elements`;
    const missed = this.missed ?? condition;
    const [ref] = missed.values;
    const isThrough = missed.kind === "query" && (missed.form === "member" || missed.form === "state");
    const cause = isThrough ? ` with ${print(ref, this.annotate)}` : "";
    return `${printRead(missed, this.annotate)}, which is missing${cause}`;
  }

  private readonly annotate = (node: Node): string | undefined => {
    if (!isScalar(node.type)) return undefined;
    const value = this.evaluate(node);
    return value === undefined ? undefined : formatValue(toPlain(node.type, value));
  };

  private outcomeOf(node: Node): Outcome {
    const [first, second] = node.values;
    if (node.kind === "not") return opposite(this.outcomeOf(first));
    const settling = node.kind === "binary" ? SETTLED_BY[node.operator] : undefined;
    if (settling === undefined) {
      const value = this.evaluate(node);
      if (value !== undefined) return value !== 0;
      return this.isAborted && someNode(node, ({ kind }) => kind === "guard") ? "unknown" : "missing";
    }
    const left = this.outcomeOf(first);
    if (left === settling || left === "missing") return left;
    const right = this.outcomeOf(second);
    return left === "unknown" && right !== settling ? "unknown" : right;
  }

  private decisive(node: Node, result: Outcome): Node {
    if (node.kind === "not") return { ...node, values: [this.decisive(node.values[0], opposite(result))] };
    if (node.kind !== "binary" || SETTLED_BY[node.operator] === undefined) return node;
    let sides = node.values;
    if (result === "unknown" || result === SETTLED_BY[node.operator]) {
      const giving = (outcome: Outcome) => sides.filter((side) => this.outcomeOf(side) === outcome);
      const known = giving(result);
      sides = known.length > 0 ? known : giving("unknown");
      // Both sides call code, and either may have decided the result.
      if (known.length === 0 && sides.length !== 1) return node;
    }
    const values = sides.map((side) => this.decisive(side, result));
    return values.length > 1 ? { ...node, values } : values[0];
  }
}

function opposite(outcome: Outcome): Outcome {
  return typeof outcome === "boolean" ? !outcome : outcome;
}
