import type jsep from "jsep";
import { Mistake, quote, unknownName } from "../define/problems.js";
import type { DataMap } from "../values/data-map.js";
import { describeType, NUMBER, type RecordType, type Scalar, TEXT } from "../values/types.js";
import type { Checker } from "./checker.js";
import { constantNode, type Node, variableNode } from "./node.js";
import { print } from "./print.js";

/* The type check of names, and of `a.b` and `a[b]`. */

export function checkIdentifier(name: string, checker: Checker): Node {
  const { context } = checker;
  const variable = checker.local(name) ? undefined : context.read(name);
  const found = checker.local(name) ?? (variable && variableNode(variable));
  if (found) return found;
  if (context.model.triggers.has(name))
    throw new Mistake(`${quote(name)} is a trigger, not a param.`, `Write on: ${name}.`);
  const known = context.vocabulary?.name(name);
  if (known) return checker.query("name", name, known, []);
  const names = [...checker.locals.map((local) => local.name), ...context.variableNames()];
  const unknown = (among: string[]) => unknownName("param or tuning value", name, among, "Declare it under params.");
  const amongAll = unknown([...names, ...(context.vocabulary?.names() ?? [])]);
  throw amongAll.remedy.startsWith("Did you mean") ? amongAll : unknown(names);
}

export function checkMember(tree: jsep.MemberExpression, checker: Checker): Node {
  if (tree.computed) {
    const owner = checker.check(tree.object);
    const keyType = owner.type.kind === "map" ? owner.type.key : NUMBER;
    return elementOf(owner, checker.checkFor(keyType, tree.property), checker);
  }
  const name = tree.property.name as string;
  const own = tree.object.type === "Identifier" ? ownMember(tree.object.name as string, name, checker) : undefined;
  if (own) return own;
  const owner = checkOwner(tree.object, checker);
  const { type } = owner;
  if (type.kind === "map") return elementOf(owner, constantNode(TEXT, name), checker);
  if (type.kind === "record") return fieldOf(owner, type, name);
  if (type.kind === "number") return readThrough(owner, name, checker);
  const remedy = type.kind === "list" ? `Write size(${print(owner)}) or ${print(owner)}[0].` : "Remove it.";
  throw new Mistake(`${print(owner)} is ${describeType(type)}, which has no ${quote(name)}.`, remedy);
}

/** What stands before a dot. A sense that is only read through, as in `target.hp`, need not be declared. */
export function checkOwner(tree: jsep.Expression, checker: Checker): Node {
  const name = tree.type === "Identifier" ? (tree.name as string) : undefined;
  const sense = name === undefined || checker.local(name) ? undefined : checker.context.input(name, "ref", [name]);
  return sense ? variableNode(sense) : checker.check(tree);
}

export function isSelf(node: Node): boolean {
  return node.kind === "query" && node.form === "name" && node.name === "self";
}

/** A field of a trigger, or an input such as `match.round`. */
function ownMember(owner: string, key: string, checker: Checker): Node | undefined {
  if (checker.local(owner)) return undefined;
  const { context } = checker;
  const { triggers, params } = context.model;
  const trigger = triggers.get(owner);
  const variable = trigger ? context.read(`${owner}.${key}`) : context.input(`${owner}.${key}`, ".", [owner, key]);
  if (variable) return variableNode(variable);
  // A button is both a trigger and a boolean.
  if (!trigger || params.get(owner)?.boolean === false) return undefined;
  const otherwise = `Declare it, as in { ${owner}: { ${key}: 0 } }.`;
  throw unknownName(`field of ${owner}`, key, trigger.fields?.keys() ?? [], otherwise);
}

function elementOf(owner: Node, key: Node, checker: Checker): Node {
  const { type } = owner;
  if (type.kind !== "list" && type.kind !== "map")
    return checker.refuse(owner, "a list, a map or a table", "[ ]", `It is ${describeType(type)}.`);
  checker.need(key, type.kind === "map" ? type.key : NUMBER, `${print(owner)}[ ]`);
  const rows = owner.kind === "query" ? (owner.query.constant as DataMap | undefined) : undefined;
  if (type.kind === "map" && rows && key.kind === "constant") {
    if (rows.get(key.value as Scalar) === undefined)
      throw unknownName(`row of ${type.table}`, key.value, rows.keys.map(String), "The table is empty.");
  }
  return { kind: "element", type: type.of, values: [owner, key] };
}

/** Letter case is ignored, since a spreadsheet's header may have any. */
function fieldOf(owner: Node, { fields }: RecordType, name: string): Node {
  const names = fields.map((field) => field.name);
  const index = names.includes(name) ? names.indexOf(name) : names.findIndex((one) => isSameWord(one, name));
  const from = owner.kind === "element" ? owner.values[0].type : undefined;
  const what = from?.kind === "map" && from.table ? `column of ${from.table}` : `field of ${print(owner)}`;
  if (index < 0) throw unknownName(what, name, names);
  return { kind: "field", name, index, type: fields[index].type, values: [owner] };
}

function isSameWord(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

function readThrough(ref: Node, name: string, checker: Checker): Node {
  const { vocabulary } = checker.context;
  if (!vocabulary) throw checker.unreadable(`${print(ref)} is a number. Only in a game can a ref be read through.`);
  const query = isSelf(ref) ? vocabulary.trait(name) : vocabulary.member(name);
  if (query) return checker.query("member", name, query, [ref]);
  const own = checker.context.read(name);
  if (!own) throw unknownName("param of self", name, checker.context.variableNames(), "Declare it under params.");
  return variableNode(own);
}
