import type { State, Variable } from "../define/model.js";
import type { Guard } from "../types.js";
import { type Datum, isNumeric, isSameType, type Type } from "../values/types.js";
import type { Query } from "./vocabulary.js";

/** A type-checked expression. `values` are the expressions that it is made of. */
export type Node = { type: Type; values: Node[] } & (
  | { kind: "constant"; value: Datum; /** If it is written as a bare word. */ name?: string }
  | { kind: "variable"; variable: Variable }
  /** The parameter of an arrow function. `index` is how many others it is inside. */
  | { kind: "local"; name: string; index: number }
  | { kind: "not" | "negate" | "choice" }
  | { kind: "binary"; operator: string }
  /** Of numbers, such as `min`. */
  | { kind: "function"; name: string }
  /** Of a list, a map or a table. With an arrow function, the second value is its body. */
  | { kind: "collection"; name: string; local?: { name: string; index: number } }
  /** Of a list, a map or a table, and a key. */
  | { kind: "element" }
  | { kind: "field"; name: string; index: number }
  /** A list or a record of its values, or a map of alternate keys and values. Only an action's may be stored. */
  | { kind: "literal"; isInAction: boolean }
  | { kind: "in"; state: State }
  | { kind: "guard"; name: string; guard: Guard; caller: State }
  | { kind: "query"; form: QueryForm; name: string; query: Query }
);

/** How a query is written: `players`, `target.hp`, `in(target.dead)` or `near(100, allies)`. */
export type QueryForm = "name" | "member" | "state" | "call";

export type NodeOf<Kind extends Node["kind"]> = Node & { kind: Kind };

export function constantNode(type: Type, value: Datum): NodeOf<"constant"> {
  return { kind: "constant", type, value, values: [] };
}

export function variableNode(variable: Variable): Node {
  return { kind: "variable", variable, type: variable.type, values: [] };
}

/** The node as one of this type, or undefined if it has another. `[]` is a list of any type. */
export function asType(node: Node, type: Type): Node | undefined {
  if (isSameType(node.type, type)) return node;
  const isEmptyList = node.kind === "literal" && node.type.kind === "list" && node.values.length === 0;
  return isEmptyList && type.kind === "list" ? { ...node, type } : undefined;
}

export function someNode(node: Node, test: (node: Node) => boolean): boolean {
  return test(node) || node.values.some((value) => someNode(value, test));
}

const ARITHMETIC_KINDS = new Set(["constant", "variable", "not", "negate", "binary", "function", "in", "guard"]);

/** Whether it has only the machine's own numbers and booleans. Nothing in it can then be missing. */
export function isArithmetic(node: Node): boolean {
  return !someNode(node, ({ kind, type }) => !ARITHMETIC_KINDS.has(kind) || !isNumeric(type));
}

/** From the loosest to the tightest. */
export const PRECEDENCE = new Map(
  [["||"], ["&&"], ["==", "!="], ["<", "<=", ">", ">="], ["+", "-"], ["*", "/", "%"]].flatMap((operators, level) =>
    operators.map((operator) => [operator, level] as const),
  ),
);

export const SYMBOLS = new Map([
  ["and", "&&"],
  ["or", "||"],
  ["not", "!"],
]);
export const WORDS = new Map([...SYMBOLS].map(([word, symbol]) => [symbol, word]));
