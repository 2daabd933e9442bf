import { isIdentifier } from "../define/grammar.js";
import type { Value } from "../types.js";
import { toPlain } from "../values/plain.js";
import { type Node, type NodeOf, PRECEDENCE, WORDS } from "./node.js";

const MAX_PRINTED = 80;

/** Gives the value of a node as text, or undefined to show none. */
export type Annotate = (node: Node) => string | undefined;

export function formatValue(value: Value): string {
  if (typeof value === "number") return String(Number.isInteger(value) ? value : Number(value.toPrecision(6)));
  const text = JSON.stringify(value);
  return text.length > MAX_PRINTED ? `${text.slice(0, MAX_PRINTED).toWellFormed()}…` : text;
}

/**
 * The expression as text. With `annotate`, what it reads is followed by its value, except a test by itself:
 * `not grounded (false)` would read as a test that failed.
 */
export function print(node: Node, annotate?: Annotate, outer = 0, isTest = node.type.kind === "boolean"): string {
  const [first, second, third] = node.values;
  switch (node.kind) {
    case "constant":
      return node.name ?? printConstant(node);
    case "not":
    case "negate":
      return (node.kind === "not" ? "not " : "-") + print(first, annotate, Infinity, isTest);
    case "in":
      return `in(${node.state.name})`;
    case "guard":
    case "function":
      return `${node.name}(${printAll(node.values, annotate)})`;
    case "literal":
      return node.type.kind === "list" ? `[${printAll(node.values, annotate)}]` : "{ … }";
    case "choice": {
      const text = `${print(first, annotate, 0.5)} ? ${print(second, annotate)} : ${print(third, annotate)}`;
      return outer > 0 ? `(${text})` : text;
    }
    case "binary": {
      const level = PRECEDENCE.get(node.operator)! + 1;
      const operator = WORDS.get(node.operator) ?? node.operator;
      const joinsTests = isTest && WORDS.has(node.operator);
      const text = `${print(first, annotate, level, joinsTests)} ${operator} ${print(second, annotate, level + 1, joinsTests)}`;
      return level < outer ? `(${text})` : text;
    }
    default: {
      const value = isTest ? undefined : annotate?.(node);
      return printRead(node, annotate) + (value === undefined ? "" : ` (${value})`);
    }
  }
}

/** A name, a member or a function of a collection, with the values of its keys and arguments but not its own. */
export function printRead(node: Node, annotate?: Annotate): string {
  const [first, second] = node.values;
  switch (node.kind) {
    case "variable":
      return node.variable.name;
    case "local":
      return node.name;
    case "field":
      return `${printRead(first, annotate)}.${node.name}`;
    case "element": {
      const isWord = second.kind === "constant" && typeof second.value === "string" && isIdentifier(second.value);
      return printRead(first, annotate) + (isWord ? `.${second.value}` : `[${print(second, annotate)}]`);
    }
    case "collection":
      if (node.local) return `${node.name}(${printRead(first, annotate)}, ${node.local.name} => ${print(second)})`;
      return `${node.name}(${printAll(node.values, annotate)})`;
    case "query":
      return printQuery(node, annotate);
    default:
      return print(node, annotate, Infinity);
  }
}

function printQuery({ form, name, values }: NodeOf<"query">, annotate?: Annotate): string {
  if (form === "name") return name;
  if (form === "call") return `${name}(${printAll(values, annotate)})`;
  const member = `${printRead(values[0], annotate)}.${name}`;
  return form === "state" ? `in(${member})` : member;
}

function printAll(nodes: Node[], annotate?: Annotate): string {
  return nodes.map((node) => print(node, annotate, 0, false)).join(", ");
}

function printConstant({ type, value }: NodeOf<"constant">): string {
  if (type.kind === "number") return String(value);
  return typeof value === "string" && !value.includes("'") ? `'${value}'` : formatValue(toPlain(type, value));
}
