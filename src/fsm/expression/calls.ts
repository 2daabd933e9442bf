import type jsep from "jsep";
import type { Context } from "../define/context.js";
import { likelyMeant, Mistake, quote, unknownName } from "../define/problems.js";
import { BOOLEAN, describeType, type ElementType, listOf, NUMBER, TEXT, type Type } from "../values/types.js";
import type { Checker } from "./checker.js";
import { checkOwner, isSelf } from "./members.js";
import { constantNode, type Node, variableNode } from "./node.js";
import type { HostFunction } from "./vocabulary.js";

/* The type check of calls: of functions, guards and `in`. */

/** The minimum and maximum number of arguments of each function of numbers. */
const FUNCTIONS = new Map([
  ["min", [2, Infinity]],
  ["max", [2, Infinity]],
  ["abs", [1, 1]],
  ["floor", [1, 1]],
  ["round", [1, 1]],
  ["clamp", [3, 3]],
  ["random", [2, 2]],
]);

interface CollectionFunction {
  example: string;
  /** What its arrow function gives, if it takes one. */
  arrow?: Type;
  gives(element: ElementType): Type;
}

const COLLECTION_FUNCTIONS = new Map<string, CollectionFunction>([
  ["size", { example: "size(deck)", gives: () => NUMBER }],
  ["has", { example: "has(bag, 'sword')", gives: () => BOOLEAN }],
  ["filter", { example: "filter(dice, d => d > 3)", arrow: BOOLEAN, gives: listOf }],
  ["sum", { example: "sum(bag, item => bag[item])", arrow: NUMBER, gives: () => NUMBER }],
  ["lowest", { example: "lowest(allies, a => a.hp)", arrow: NUMBER, gives: (element) => element }],
  ["highest", { example: "highest(threat, ref => threat[ref])", arrow: NUMBER, gives: (element) => element }],
  ["draw", { example: "draw(loot, item => loot[item].weight)", arrow: NUMBER, gives: (element) => element }],
  ["shuffle", { example: "shuffle(deck)", gives: listOf }],
]);

export const FUNCTION_NAMES = [...FUNCTIONS.keys(), ...COLLECTION_FUNCTIONS.keys()];

/** For the functions of lists that other languages have. */
const INSTEAD = new Map([
  ["count", "Write size(filter(dice, d => d > 3))."],
  ["any", "Write size(filter(dice, d => d > 3)) > 0."],
  ["all", "Write size(filter(dice, d => not (d > 3))) == 0."],
  ["find", "Write filter(dice, d => d > 3)[0]."],
  ["map", "Give the arrow function to sum, lowest or highest, or add the elements one at a time."],
]);

const RANDOM = ["random", "draw", "shuffle"];

export function checkCall(name: string, trees: jsep.Expression[], checker: Checker): Node {
  const { context } = checker;
  const guard = () =>
    guardNode(
      name,
      trees.map((tree) => checker.check(tree)),
      context,
    );
  if (name === "in") return checkIn(trees, checker);
  if (context.guards.has(name)) return guard();
  if (RANDOM.includes(name) && !context.isInAction)
    throw new Mistake(`${name} can be used only in actions.`, "Set a param to it on entering, or use weights.");
  if (FUNCTIONS.has(name)) return checkFunction(name, trees, checker);
  if (COLLECTION_FUNCTIONS.has(name)) return checkCollectionFunction(name, trees, checker);
  const ofHost = context.vocabulary?.functions.get(name);
  if (ofHost) return checkHostFunction(name, ofHost, trees, checker);
  const names = trees.map(wordOf);
  const isInput = names.every((word) => word !== undefined);
  const input = isInput ? context.input(`${name}(${names.join(", ")})`, name, names) : undefined;
  if (input) return variableNode(input);
  if (INSTEAD.has(name) && trees.some(isArrow))
    throw new Mistake(`There is no ${quote(name)} that takes an arrow function.`, INSTEAD.get(name)!);
  throw unknownFunction(name, context);
}

export function guardNode(name: string, values: Node[], context: Context): Node {
  context.callsUncheckedCode = true;
  context.guardCalls++;
  return { kind: "guard", name, guard: context.guards.get(name)!, values, caller: context.current!, type: BOOLEAN };
}

/** The parser writes `e => body` as `e ? this : body`, which has the same precedence. */
export function isArrow(tree: jsep.Expression): tree is jsep.ConditionalExpression {
  return tree.type === "ConditionalExpression" && (tree.consequent as jsep.Expression).type === "ThisExpression";
}

function unknownFunction(name: string, { guards, vocabulary }: Context): Mistake {
  const functions = [...FUNCTION_NAMES, ...(vocabulary?.functions.keys() ?? [])];
  const known = [...new Set([...guards.keys(), ...functions, "in"])];
  const meant = likelyMeant(name, known);
  const all = `Use one of ${known.join(", ")}, or register it under guards.`;
  return unknownName("function or guard", name, meant === undefined ? [] : [meant], all);
}

/** A name, bare or in quotes. */
function wordOf({ type, name, value }: jsep.Expression): string | undefined {
  return type === "Identifier" ? (name as string) : typeof value === "string" ? value : undefined;
}

function checkIn(trees: jsep.Expression[], checker: Checker): Node {
  const { context } = checker;
  if (trees.length !== 1) throw checker.unreadable("Write in(state).");
  const [tree] = trees as jsep.CoreExpression[];
  const own = (state: unknown): Node => ({ kind: "in", state: context.state(state), type: BOOLEAN, values: [] });
  if (tree.type !== "MemberExpression") return own(tree.name ?? tree.value);

  const [owner, state] = [wordOf(tree.object), wordOf(tree.property)];
  if (state === undefined || !context.vocabulary) throw checker.unreadable("Write in(state).");
  const mayBeInput = owner !== undefined && !checker.local(owner);
  const input = mayBeInput ? context.input(`in(${owner}.${state})`, "in", [owner, state]) : undefined;
  if (input) return variableNode(input);
  const ref = checker.need(checkOwner(tree.object, checker), NUMBER, "in");
  return isSelf(ref) ? own(state) : checker.query("state", state, context.vocabulary.state(state), [ref]);
}

function checkFunction(name: string, trees: jsep.Expression[], checker: Checker): Node {
  const values = trees.map((tree) => checker.need(checker.check(tree), NUMBER, name));
  const [min, max] = FUNCTIONS.get(name)!;
  if (values.length < min || values.length > max)
    throw wrongCount(name, trees, `${name}(${["a", "b", "c"].slice(0, min).join(", ")})`);
  return { kind: "function", name, values, type: NUMBER };
}

function checkCollectionFunction(name: string, trees: jsep.Expression[], checker: Checker): Node {
  const { example, arrow, gives } = COLLECTION_FUNCTIONS.get(name)!;
  const counts = name === "has" || name === "filter" ? [2] : arrow ? [1, 2] : [1];
  if (!counts.includes(trees.length)) throw wrongCount(name, trees, example);
  const collection = checker.check(trees[0]);
  const { type } = collection;
  if (name === "size" && type.kind === "text") return { kind: "collection", name, values: [collection], type: NUMBER };
  if (type.kind !== "list" && (type.kind !== "map" || name === "shuffle")) {
    const wanted = name === "shuffle" ? "a list" : "a list, a map or a table";
    return checker.refuse(collection, wanted, name, `It is ${describeType(type)}. Write ${example}.`);
  }
  const element = type.kind === "list" ? type.of : type.key;
  const node = { kind: "collection" as const, name, values: [collection], type: gives(element) };
  if (name === "has")
    return { ...node, values: [collection, checker.need(checker.checkFor(element, trees[1]), element, name)] };
  const isPlain = !arrow || name === "draw" || (type.kind === "list" && element.kind === "number");
  if (trees.length === 1 && isPlain) return node;

  const tree = trees.at(1);
  if (!tree || !isArrow(tree) || tree.test.type !== "Identifier")
    throw new Mistake(`In ${quote(checker.text)}, ${name} needs an arrow function.`, `Write ${example}.`);
  const local = { name: tree.test.name as string, index: checker.locals.length };
  checker.locals.push({ name: local.name, type: element });
  const body = checker.need(checker.check(tree.alternate), arrow!, name);
  checker.locals.pop();
  return { ...node, local, values: [collection, body] };
}

function checkHostFunction(name: string, host: HostFunction, trees: jsep.Expression[], checker: Checker): Node {
  if (trees.length < host.required || trees.length > host.takes.length) throw wrongCount(name, trees, host.example);
  const names: string[] = [];
  const values = trees.map((tree, index) => {
    const wanted = host.takes[index];
    const word = wordOf(tree);
    if (typeof wanted !== "string") return checker.need(checker.check(tree), wanted, name);
    if (wanted === "ref" || (wanted === "place" && (word === undefined || isKnown(word, tree, checker)))) {
      const node = checkOwner(tree, checker);
      return wanted === "place" && node.type.kind === "text" ? node : checker.need(node, NUMBER, name);
    }
    if (word === undefined) throw checker.unreadable(`Give ${name} a name, as in ${host.example}.`);
    names.push(word);
    return { ...constantNode(TEXT, word), name: word };
  });
  const query = host.query(
    names,
    values.map(({ type }) => type),
  );
  return checker.query("call", name, query, values, names);
}

function isKnown(word: string, { type }: jsep.Expression, checker: Checker): boolean {
  const { context } = checker;
  if (type !== "Identifier") return false;
  return word === "self" || Boolean(checker.local(word) ?? context.input(word, "ref", [word]));
}

function wrongCount(name: string, trees: unknown[], example: string): Mistake {
  return new Mistake(`${name} is given ${trees.length} values.`, `Write ${example}.`);
}
