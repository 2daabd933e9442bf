import { distance } from "fastest-levenshtein";
import jsep from "jsep";
import type { Guard, Value } from "../types.js";
import type { Context } from "../define/context.js";
import { isCutAtComma, LIMITS } from "../define/grammar.js";
import type { State, Variable } from "../define/model.js";
import { Mistake, quote, unknownName } from "../define/problems.js";
import { parseSeconds } from "../define/time.js";

/** A type-checked expression. */
export type Node = { boolean: boolean } & (
  | { kind: "constant"; value: number }
  | { kind: "variable"; variable: Variable }
  | { kind: "not" | "negate"; operand: Node }
  | { kind: "binary"; operator: string; left: Node; right: Node }
  | { kind: "function"; name: string; values: Node[] }
  | { kind: "in"; state: State }
  | { kind: "guard"; name: string; guard: Guard; values: Node[]; caller: State }
);

const PRECEDENCE = new Map(
  [["||"], ["&&"], ["==", "!="], ["<", "<=", ">", ">="], ["+", "-"], ["*", "/", "%"]].flatMap((operators, level) =>
    operators.map((operator) => [operator, level] as const),
  ),
);
const SYMBOLS = new Map([
  ["and", "&&"],
  ["or", "||"],
  ["not", "!"],
]);
const WORDS = new Map([...SYMBOLS].map(([word, symbol]) => [symbol, word]));
const TOKEN = /"[^"]*"|'[^']*'|[\p{ID_Continue}$]+|\s/gu;
const OPERATORS = "Use numbers, params, tuning, + - * / %, < <= > >= == !=, and, or, not, in(state) and guards.";

/** The minimum and maximum number of arguments of each function. */
const FUNCTIONS = new Map([
  ["min", [2, Infinity]],
  ["max", [2, Infinity]],
  ["abs", [1, 1]],
  ["floor", [1, 1]],
  ["round", [1, 1]],
  ["clamp", [3, 3]],
  ["random", [2, 2]],
]);

export const RESERVED = new Set([...SYMBOLS.keys(), "true", "false", "null", "this", "in"]);

/** Parses `source`, a value or the text of an expression, which must come out as `type`. */
export function parseExpression(source: unknown, type: "number" | "boolean" | "any", context: Context): Node {
  const node = typeof source === "string" ? parseText(source, context) : constant(source);
  if (type === "any" || node.boolean === (type === "boolean")) return node;
  throw type === "boolean"
    ? new Mistake(`${quote(source)} is a number, not true or false.`, `Compare it, as in ${print(node)} > 0.`)
    : new Mistake(`${quote(source)} is true or false, not a number.`, "Give a number here.");
}

function constant(value: unknown): Node {
  if (typeof value === "boolean" || (typeof value === "number" && !Number.isNaN(value))) {
    return { kind: "constant", value: Number(value), boolean: typeof value === "boolean" };
  }
  throw new Mistake(`${quote(value)} is not a number, true or false.`, OPERATORS);
}

function parseText(text: string, context: Context): Node {
  if (text.length > LIMITS.expressionLength) {
    throw new Mistake(`An expression is longer than ${LIMITS.expressionLength} characters.`, "Move it into a guard.");
  }
  const seconds = parseSeconds(text);
  if (seconds !== undefined) return constant(seconds);
  // jsep's table of operators is global, so words become symbols here and other users of it are unaffected.
  const symbolic = text.replace(TOKEN, (token) => SYMBOLS.get(token) ?? (token.trim() || " "));
  let tree: jsep.Expression;
  try {
    tree = jsep(symbolic);
  } catch (error) {
    let remedy = /[^=!<>]=[^=]/.test(text) ? "To compare, write ==." : OPERATORS;
    if (isCutAtComma(text))
      remedy = "Close the bracket. Inside { } or [ ], YAML splits at a comma, so put the expression in quotes.";
    throw new Mistake(`Cannot read ${quote(text)}: ${(error as { description: string }).description}.`, remedy);
  }
  return check(tree as jsep.CoreExpression, text, context);
}

function check(tree: jsep.CoreExpression, text: string, context: Context): Node {
  const child = (inner: jsep.Expression) => check(inner as jsep.CoreExpression, text, context);
  const need = (node: Node, boolean: boolean, operator: string) => {
    if (node.boolean === boolean) return node;
    const word = WORDS.get(operator) ?? operator;
    throw new Mistake(
      `In ${quote(text)}, ${quote(word)} needs ${boolean ? "true or false" : "a number"}, and ${print(node)} is not.`,
      boolean ? `Compare it in brackets, as in (${print(node)} > 0).` : "Join conditions with and, or, not.",
    );
  };

  if (tree.type === "Literal") return constant(tree.value);
  if (tree.type === "Identifier") {
    const variable = context.read(tree.name);
    if (variable) return variableNode(variable);
    if (context.guards.has(tree.name)) return guard(tree.name, [], context);
    if (context.model.triggers.has(tree.name)) {
      throw new Mistake(`${quote(tree.name)} is a trigger, not a param.`, `Write on: ${tree.name}.`);
    }
    throw unknownName("param or tuning value", tree.name, context.variableNames(), "Declare it under params.");
  }
  if (tree.type === "MemberExpression" && !tree.computed && tree.object.type === "Identifier") {
    const [owner, key] = [tree.object.name as string, tree.property.name as string];
    const variable = context.read(`${owner}.${key}`);
    if (variable) return variableNode(variable);
    const trigger = context.model.triggers.get(owner);
    const otherwise = `Declare it, as in { ${owner}: { ${key}: 0 } }.`;
    if (trigger) throw unknownName(`field of ${owner}`, key, trigger.fields?.keys() ?? [], otherwise);
    const input = context.input(`${owner}.${key}`, ".", [owner, key]);
    if (input) return variableNode(input);
  }
  if (tree.type === "UnaryExpression" && (tree.operator === "!" || tree.operator === "-")) {
    const boolean = tree.operator === "!";
    return { kind: boolean ? "not" : "negate", operand: need(child(tree.argument), boolean, tree.operator), boolean };
  }
  if (tree.type === "BinaryExpression" && PRECEDENCE.has(tree.operator)) {
    const { operator } = tree;
    const level = PRECEDENCE.get(operator)!;
    const [left, right] = [child(tree.left), child(tree.right)];
    const takesBooleans = level === 2 ? left.boolean : level < 2;
    for (const side of [left, right]) need(side, takesBooleans, operator);
    return { kind: "binary", operator, left, right, boolean: level <= 3 };
  }
  if (tree.type === "CallExpression" && tree.callee.type === "Identifier") {
    const name = tree.callee.name as string;
    if (FUNCTIONS.has(name) && !context.guards.has(name)) {
      return builtIn(
        name,
        tree.arguments.map((argument) => need(child(argument), false, name)),
        context,
      );
    }
    const input = context.guards.has(name) ? undefined : inputOf(name, tree.arguments, context);
    if (input) return variableNode(input);
    if (name !== "in") return guard(name, tree.arguments.map(child), context);
    if (tree.arguments.length === 1) {
      const [{ name: state, value }] = tree.arguments;
      return { kind: "in", state: context.state(state ?? value), boolean: true };
    }
  }
  throw new Mistake(`Cannot read ${quote(text)}.`, OPERATORS);
}

function variableNode(variable: Variable): Node {
  return { kind: "variable", variable, boolean: variable.boolean };
}

/** A call whose arguments are all names, as in `count(wolf, dead)` or `in(match.play)`, may be one of the host's inputs. */
function inputOf(form: string, values: jsep.Expression[], context: Context): Variable | undefined {
  const [first] = values as jsep.CoreExpression[];
  const isMember = form === "in" && values.length === 1 && first.type === "MemberExpression";
  if (form === "in" && !isMember) return undefined;
  const names = (isMember ? [first.object, first.property] : values).map(({ name, value }) => name ?? value);
  if (!names.every((name) => typeof name === "string")) return undefined;
  return context.input(`${form}(${names.join(isMember ? "." : ", ")})`, form, names);
}

function builtIn(name: string, values: Node[], context: Context): Node {
  const [min, max] = FUNCTIONS.get(name)!;
  if (values.length < min || values.length > max) {
    const example = `${name}(${["a", "b", "c"].slice(0, min).join(", ")})`;
    throw new Mistake(`${name} is given ${values.length} values.`, `Write ${example}.`);
  }
  if (name === "random" && !context.isInAction) {
    throw new Mistake("random can be used only in actions.", "Set a param to it on entering, or use weights.");
  }
  return { kind: "function", name, values, boolean: false };
}

function guard(name: string, values: Node[], context: Context): Node {
  const found = context.guards.get(name);
  if (!found) {
    const near = [...FUNCTIONS.keys()].filter((known) => distance(known, name) <= 1);
    throw unknownName("guard", name, [...context.guards.keys(), ...near], "Register it under guards.");
  }
  context.callsUncheckedCode = true;
  context.guardCalls++;
  return { kind: "guard", name, guard: found, values, caller: context.current!, boolean: true };
}

export function formatValue(value: Value): string {
  return String(typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(6)) : value);
}

/**
 * The expression as text. With `read`, each name is followed by its value, except one that is a test by itself:
 * `not grounded (false)` would read as a test that failed.
 */
export function print(node: Node, read?: (variable: Variable) => Value, outer = 0, isTest = node.boolean): string {
  switch (node.kind) {
    case "constant":
      return String(node.boolean ? node.value !== 0 : node.value);
    case "variable":
      return node.variable.name + (read && !isTest ? ` (${formatValue(read(node.variable))})` : "");
    case "not":
    case "negate":
      return (node.kind === "not" ? "not " : "-") + print(node.operand, read, Infinity, isTest);
    case "in":
      return `in(${node.state.name})`;
    case "guard":
    case "function":
      return `${node.name}(${node.values.map((value) => print(value, read, 0, false)).join(", ")})`;
    case "binary": {
      const level = PRECEDENCE.get(node.operator)!;
      const operator = WORDS.get(node.operator) ?? node.operator;
      const joinsTests = isTest && WORDS.has(node.operator);
      const text = `${print(node.left, read, level, joinsTests)} ${operator} ${print(node.right, read, level + 1, joinsTests)}`;
      return level < outer ? `(${text})` : text;
    }
  }
}
