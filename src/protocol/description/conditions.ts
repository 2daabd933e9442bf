import type { Value } from "../../fsm/index.js";
import { CALCULATIONS, type Table } from "../../fsm/internal.js";

/** Whose machine a value belongs to: the own player's or the match's. */
export type ConditionSubject = "me" | "match";

/**
 * An expression over what a client is sent anyway. True is 1 and false is 0. `leaves` holds while one of those states is
 * active, and `field` is one of the command's own. `call` is an operator or a function of the machines' expressions,
 * `all`, `any`, or `at`, which takes a collection or a record, a key, and maybe what a missing key reads as.
 */
export type PublicExpression =
  | number
  | "ref"
  | { value: Value }
  | { team: string }
  | { table: string }
  | { field: string }
  | { of: ConditionSubject; param: string }
  | { of: ConditionSubject; leaves: string[] }
  | { call: string; values: PublicExpression[] };

interface KnownMachine {
  states: readonly string[];
  params: Readonly<Record<string, Value>>;
}

/** What a client knows of its room. */
export interface Known {
  me: KnownMachine & { ref: number; team: string };
  match?: KnownMachine;
  tables?: Record<string, Table>;
}

/** A part that reads a field which is not filled in yet. What is missing is undefined. */
const OPEN = Symbol("open");
const INEQUALITIES = ["<", "<=", ">", ">="];

type Result = Value | undefined | typeof OPEN;
type Rows = Record<string, Record<string, number | boolean | string>>;

const rowsByTable = new WeakMap<Table, Rows>();

export function rowsOf(table: Table): Rows {
  if (!rowsByTable.has(table)) {
    const empty = { number: 0, boolean: false, text: "" };
    const rowAt = (index: number) =>
      Object.fromEntries(table.columns.map(({ name, type, values }) => [name, values[index] ?? empty[type]]));
    rowsByTable.set(table, Object.fromEntries(table.keys.map((key, index) => [key, rowAt(index)])));
  }
  return rowsByTable.get(table)!;
}

export function isInequality(operator: string): boolean {
  return INEQUALITIES.includes(operator);
}

/**
 * False only if the condition fails whatever the other fields are. With `ignoresAmounts`, no inequality makes it fail, so
 * what is too dear still counts.
 */
export function mayHold(
  condition: PublicExpression,
  known: Known,
  fields: Record<string, Value> = {},
  ignoresAmounts = false,
): boolean {
  const evaluate = (expression: PublicExpression): Result => {
    if (typeof expression === "number") return expression;
    if (expression === "ref") return known.me.ref;
    if ("value" in expression) return expression.value;
    if ("team" in expression) return known.me.team === expression.team;
    if ("table" in expression) return rowsOf(known.tables![expression.table]);
    if ("field" in expression) return Object.hasOwn(fields, expression.field) ? fields[expression.field] : OPEN;
    if ("param" in expression) return known[expression.of]?.params[expression.param] ?? OPEN;
    if ("leaves" in expression) return known[expression.of]?.states.some((state) => expression.leaves.includes(state));
    const { call } = expression;
    if (call === "all") return expression.values.every((part) => Boolean(evaluate(part)));
    if (call === "any") return expression.values.some((part) => Boolean(evaluate(part)));
    const values = expression.values.map(evaluate);
    if (values.includes(undefined)) return undefined;
    if (values.includes(OPEN) || (ignoresAmounts && isInequality(call))) return OPEN;
    return calculate(call, values.map(asOperand));
  };
  return Boolean(evaluate(condition));
}

function asOperand(value: unknown): Value {
  return typeof value === "boolean" ? Number(value) : (value as Value);
}

function calculate(call: string, values: Value[]): Value | undefined {
  const [whole, key, absent] = values as [Record<string, Value>, string, Value | undefined];
  if (call === "size") return typeof whole === "string" ? [...(whole as string)].length : Object.keys(whole).length;
  if (call === "at") return Object.hasOwn(whole, key) ? whole[key] : absent;
  if (call === "has") return Array.isArray(whole) ? whole.map(asOperand).includes(key) : Object.hasOwn(whole, key);
  // `+`, `==` and `!=` serve for text too.
  return CALCULATIONS[call](...(values as number[]));
}
