import jsep from "jsep";
import type { Context } from "../define/context.js";
import { entriesOf, isCutAtComma, isIdentifier, isRaw, LIMITS, type Raw } from "../define/grammar.js";
import type { Use } from "../define/model.js";
import { Mistake, quote, unknownName } from "../define/problems.js";
import { parseSeconds } from "../define/time.js";
import { keyFromText } from "../values/plain.js";
import { BOOLEAN, describeType, isElement, isSameType, isScalar, listOf, NUMBER, SIZES } from "../values/types.js";
import { type ElementType, type MapType, type RecordType, TEXT, type Type } from "../values/types.js";
import { checkCall, guardNode, isArrow } from "./calls.js";
import { Checker, HINT, lostQuotes } from "./checker.js";
import { checkIdentifier, checkMember } from "./members.js";
import { asType, constantNode, type Node, PRECEDENCE, SYMBOLS, WORDS } from "./node.js";
import { print } from "./print.js";

const TOKEN = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\p{ID_Continue}$]+|=>|\s/gu;
/** jsep's table of operators is global, so the text is rewritten into what it knows, and its other users are unaffected. */
const REWRITES = new Map([...SYMBOLS, ["=>", " ? this : "]]);

/**
 * Parses `source`, which must come out as `type` if that is given. It is a value, the text of an expression, or a list
 * or a map of those.
 */
export function parseExpression(
  source: unknown,
  type: Type | undefined,
  context: Context,
  use?: Omit<Use, "node">,
): Node {
  const node = parseSource(source, type, context);
  context.model.uses.push({ node, ...use });
  if (!type) return node;
  const typed = asType(node, type);
  if (typed) return typed;
  const isTest = type.kind === "boolean" && node.type.kind === "number";
  const remedy = isTest ? `Compare it, as in ${print(node)} > 0.` : `Give ${describeType(type)} here.`;
  throw new Mistake(`${quote(source)} is ${describeType(node.type)}, not ${describeType(type)}.`, remedy);
}

function parseSource(source: unknown, type: Type | undefined, context: Context): Node {
  if (Array.isArray(source)) {
    const of = type?.kind === "list" ? type.of : undefined;
    return listNode(
      source.map((item) => parseElement(item, of, context)),
      of,
      context,
    );
  }
  if (isRaw(source) && type?.kind === "record") return recordNode(source, type, context);
  if (isRaw(source)) return mapNode(source, type?.kind === "map" ? type : undefined, context);
  if (typeof source !== "string") return constant(source);
  if (source === "" && (type ?? TEXT).kind === "text") return constant(source);
  try {
    return parseText(source, context);
  } catch (error) {
    const looksLikeText = type?.kind === "text" && /^[^'"()[\]]*$/.test(source) && !source.split(".").every(isKnown);
    if (!(error instanceof Mistake) || !looksLikeText) throw error;
    if (!isIdentifier(source) && error.remedy.startsWith("Did you mean")) throw error;
    throw lostQuotes(error, `Text in an expression has quotes of its own: write "'${source}'".`);
  }

  function isKnown(name: string, index: number): boolean {
    return index > 0 ? isIdentifier(name) : context.model.triggers.has(name) || context.model.params.has(name);
  }
}

/** Refuses nesting before it is followed, since it may have no end. */
function parseElement(source: unknown, type: ElementType | undefined, context: Context): Node {
  if (Array.isArray(source) || (isRaw(source) && type?.kind !== "record"))
    throw new Mistake("This value nests too deep.", "An element is a number, a boolean, text or a declared record.");
  return parseExpression(source, type, context);
}

function constant(value: unknown): Node {
  if (typeof value === "boolean") return constantNode(BOOLEAN, Number(value));
  if (typeof value === "string") return constantNode(TEXT, value.toWellFormed());
  if (typeof value === "number" && !Number.isNaN(value)) return constantNode(NUMBER, value);
  throw new Mistake(`${quote(value)} is not a number, true or false.`, HINT);
}

function listNode(values: Node[], of: ElementType | undefined, context: Context): Node {
  return literalNode(listOf(of ?? elementTypeOf(values)), values, context);
}

function literalNode(type: Type, values: Node[], { isInAction }: Context): Node {
  return { kind: "literal", type, values, isInAction };
}

function elementTypeOf(values: Node[]): ElementType {
  const type = values.at(0)?.type ?? NUMBER;
  if (isElement(type) && values.every((value) => isSameType(value.type, type))) return type;
  const printed = values.map((value) => print(value)).join(", ");
  throw new Mistake(
    `${quote(printed)} cannot be the elements of one value.`,
    "Give numbers, booleans or text, all alike.",
  );
}

function recordNode(source: Raw, type: RecordType, context: Context): Node {
  const names = type.fields.map(({ name }) => name);
  const values = type.fields.map(({ name, type, initial }) =>
    Object.hasOwn(source, name) ? parseElement(source[name], type, context) : constantNode(type, initial),
  );
  const unknown = Object.keys(source).find((key) => !names.includes(key));
  if (unknown !== undefined) throw unknownName("field", unknown, names);
  return literalNode(type, values, context);
}

function mapNode(source: Raw, wanted: MapType | undefined, context: Context): Node {
  const entries = entriesOf(source);
  const items = entries.map(([, item]) => parseElement(item, wanted?.of, context));
  const type = wanted ?? { kind: "map", key: TEXT, of: elementTypeOf(items), max: SIZES.collection.most };
  const values = entries.flatMap(([text], index) => {
    const key = keyFromText(type, text);
    if (key === undefined) throw new Mistake(`The key ${quote(text)} is not a number.`, "This map's keys are numbers.");
    return [constant(key), items[index]];
  });
  return literalNode(type, values, context);
}

function parseText(text: string, context: Context): Node {
  if (text.length > LIMITS.expressionLength) {
    throw new Mistake(`An expression is longer than ${LIMITS.expressionLength} characters.`, "Move it into a guard.");
  }
  const seconds = parseSeconds(text);
  if (seconds !== undefined) return constant(seconds);
  const rewritten = text.replace(TOKEN, (token) => REWRITES.get(token) ?? (token.trim() || " "));
  let tree: jsep.Expression;
  try {
    tree = jsep(rewritten);
  } catch (error) {
    let remedy = /[^=!<>]=[^=>]/.test(text) ? "To compare, write ==." : HINT;
    if (isCutAtComma(text))
      remedy = "Close the bracket. Inside { } or [ ], YAML splits at a comma, so put the expression in quotes.";
    throw new Mistake(`Cannot read ${quote(text)}: ${(error as { description: string }).description}.`, remedy);
  }
  return new Checker(text, context, check).check(tree);
}

function check(tree: jsep.CoreExpression, checker: Checker): Node {
  const { context } = checker;
  switch (tree.type) {
    case "Literal":
      return constant(tree.value);
    case "Identifier": {
      const { name } = tree;
      const isGuard = context.guards.has(name) && !checker.local(name) && !context.variableNames().includes(name);
      return isGuard ? guardNode(name, [], context) : checkIdentifier(name, checker);
    }
    case "MemberExpression":
      return checkMember(tree, checker);
    case "ArrayExpression":
      if (tree.elements.includes(null)) break;
      return listNode(
        tree.elements.map((element) => checker.check(element!)),
        undefined,
        context,
      );
    case "UnaryExpression": {
      if (tree.operator !== "!" && tree.operator !== "-") break;
      const type = tree.operator === "!" ? BOOLEAN : NUMBER;
      const operand = checker.need(checker.check(tree.argument), type, WORDS.get(tree.operator) ?? tree.operator);
      if (type === NUMBER && operand.kind === "constant") return constant(0 - (operand.value as number));
      return { kind: type === BOOLEAN ? "not" : "negate", values: [operand], type };
    }
    case "BinaryExpression": {
      if (!PRECEDENCE.has(tree.operator)) break;
      const left = checker.check(tree.left);
      return binary(tree.operator, [left, checker.checkFor(left.type, tree.right)], checker);
    }
    case "ConditionalExpression":
      return choice(tree, checker);
    case "CallExpression":
      if (tree.callee.type === "Identifier") return checkCall(tree.callee.name as string, tree.arguments, checker);
  }
  throw checker.unreadable();
}

function binary(operator: string, values: Node[], checker: Checker): Node {
  const node = (type: Type): Node => ({ kind: "binary", operator, values, type });
  const needAll = (type: Type) => values.forEach((side) => checker.need(side, type, WORDS.get(operator) ?? operator));
  if (operator === "+" && values.some(({ type }) => type.kind === "text")) {
    const odd = values.find(({ type }) => !isScalar(type) || type.kind === "boolean");
    if (odd) checker.refuse(odd, "text or a number", operator, "Choose words for it with ? :, or read an element.");
    return node(TEXT);
  }
  const isEquality = operator === "==" || operator === "!=";
  needAll(WORDS.has(operator) ? BOOLEAN : isEquality ? values[0].type : NUMBER);
  return node(PRECEDENCE.get(operator)! < PRECEDENCE.get("+")! ? BOOLEAN : NUMBER);
}

function choice(tree: jsep.ConditionalExpression, checker: Checker): Node {
  const { test, consequent, alternate } = tree;
  if (isArrow(tree))
    throw checker.unreadable("To compare, write >=. An arrow function belongs in a call, as in sum(dice, d => d).");
  const values = [checker.need(checker.check(test), BOOLEAN, "?"), checker.check(consequent)];
  const { type } = values[1];
  return { kind: "choice", type, values: [...values, checker.need(checker.check(alternate), type, ":")] };
}
