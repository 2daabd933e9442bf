import { indexOfEqual } from "../expression/collections.js";
import { storable } from "../expression/compute.js";
import { formula, type Reader, readerOf } from "../expression/formula.js";
import { isArithmetic, type Node, variableNode } from "../expression/node.js";
import { parseExpression } from "../expression/parse.js";
import { execute } from "../run/program.js";
import type { Run } from "../run/run.js";
import { type DataMap, emptyOf, isEqual } from "../values/data-map.js";
import { excessOf, excessOfSize, trimmed } from "../values/limits.js";
import { type Datum, defaultOf, describeType, type Element, type ListType, type MapType } from "../values/types.js";
import type { Scalar } from "../values/types.js";
import type { Context } from "./context.js";
import { entriesOf, isIdentifier, isRaw } from "./grammar.js";
import type { Effect, Use, Variable } from "./model.js";
import { Mistake, quote } from "./problems.js";

/* The actions that change params. Each does all that it lists, in order, or else nothing. */

interface Change {
  param: Variable;
  /** Gives the param's new value, or undefined if something is missing or a limit is in the way. */
  next: Reader;
  /** Set if it cannot fail, and so needs no undoing. */
  direct?: Effect;
}

/** A param, or an element of one, or a field of that. */
export interface Path {
  param: Variable;
  key?: Node;
  /** Its index in the record. */
  field?: number;
  node: Node;
}

export const CHANGES = new Map<string, (argument: unknown, context: Context) => Effect[]>([
  ["set", listed("set", "{ hp: hp - 1 }", compileSet)],
  ["add", listed("add", "{ hand: card }", compileAdd)],
  ["remove", listed("remove", "{ hand: card }", compileRemove)],
  ["clear", (names, context) => allOrNothing([names].flat().map((name) => compileClear(name, context)))],
]);

function listed(action: string, example: string, compile: (key: string, value: unknown, context: Context) => Change) {
  return (argument: unknown, context: Context): Effect[] => {
    if (!isRaw(argument))
      throw new Mistake(`${quote(action)} is ${quote(argument)}.`, `Write { ${action}: ${example} }.`);
    const attempt = (key: string, value: unknown) =>
      context.attempt([argument, key], () => compile(key, value, context));
    return allOrNothing(entriesOf(argument).flatMap(([key, value]) => attempt(key, value) ?? []));
  };
}

function allOrNothing(changes: Change[]): Effect[] {
  if (changes.every(({ direct }) => direct)) return changes.map(({ direct }) => direct!);
  if (changes.length > 1) return [(run) => changeAll(changes, run)];
  const [{ param, next }] = changes;
  return [
    (run) => {
      const value = next(run);
      if (value !== undefined) run.store.assign(run.id, param, value);
    },
  ];
}

/** Later changes read the earlier ones, so those are stored silently, and announced only once all have been made. */
function changeAll(changes: Change[], run: Run): void {
  const { store, id } = run;
  const before = changes.map(({ param }) => store.datumOf(id, param));
  const after: Datum[] = [];
  try {
    for (const { param, next } of changes) {
      const value = next(run);
      if (value === undefined) return;
      after.push(value);
      store.put(id, param, value);
    }
  } finally {
    changes.forEach(({ param }, index) => store.put(id, param, before[index]));
  }
  changes.forEach(({ param }, index) => store.assign(id, param, after[index]));
}

export function readPath(written: string, context: Context, argument?: Use["argument"]): Path {
  if (isIdentifier(written)) context.param(written);
  const node = parseExpression(written, undefined, context, { isPath: true, argument });
  const element = node.kind === "field" ? node.values[0] : node;
  const [owner, key] = element.kind === "element" ? element.values : [element];
  if (owner.kind !== "variable") {
    const remedy = "Name a param, or an element of one. To change another entity, send it a trigger.";
    throw new Mistake(`${quote(written)} cannot be changed.`, remedy);
  }
  if (owner.variable.isInput && owner.variable.isTuning)
    throw new Mistake(`${quote(written)} can only be read here.`, "Send its owner a trigger, and let it do that.");
  return {
    param: context.param(owner.variable.name),
    key,
    field: node.kind === "field" ? node.index : undefined,
    node,
  };
}

function compileSet(written: string, source: unknown, context: Context): Change {
  const path = readPath(written, context);
  const { param } = path;
  param.isAssigned = true;
  const node = parseExpression(source, path.node.type, context, { change: { action: "set", target: path.node } });
  const read = readerOf(node, context.model);
  if (path.key) return { param, next: setElement(path, readerOf(path.key, context.model), read) };
  if (isArithmetic(node)) {
    const { start, operand } = formula(node, context.model);
    const direct: Effect = (run) => {
      execute(start, run);
      run.store.write(run.id, param, run.read(operand));
    };
    return { param, next: read, direct };
  }
  const { type } = param;
  const next: Reader = (run) => {
    const value = read(run);
    if (value === undefined || typeof value === "number") return value;
    const kept = trimmed(type, value);
    return unless(excessOf(type, kept), kept, param, run);
  };
  return { param, next };
}

function setElement({ param, field }: Path, readKey: Reader, read: Reader): Reader {
  const type = param.type as ListType | MapType;
  const absent = defaultOf(type.of);
  return (run) => {
    const key = readKey(run) as Scalar | undefined;
    const value = key === undefined ? undefined : (read(run) as Element | undefined);
    if (key === undefined || value === undefined) return undefined;
    const whole = run.datumOf(param);
    const old = type.kind === "map" ? ((whole as DataMap).get(key) ?? absent) : (whole as Element[])[key as number];
    if (old === undefined) return undefined;
    const stored = storable(value, param.name);
    const element = field === undefined ? stored : (old as Scalar[]).with(field, stored as Scalar);
    if (isEqual(element, old)) return whole;
    const excess = excessOf(type.of, element);
    if (type.kind === "list") return unless(excess, (whole as Element[]).with(key as number, element), param, run);
    const map = (whole as DataMap).with(storable(key, param.name), isEqual(element, absent) ? undefined : element);
    const grows = map.keys.length > (whole as DataMap).keys.length;
    const excessOfNew = grows ? (excessOfSize(type.max, map.keys.length) ?? excessOf(type.key, key)) : undefined;
    return unless(excess ?? excessOfNew, map, param, run);
  };
}

function compileAdd(name: string, source: unknown, context: Context): Change {
  const param = context.param(name);
  const { type } = param;
  if (type.kind !== "list") {
    const target = type.kind === "map" ? `${name}[key]` : name;
    const remedy = `Write { set: { "${target}": "${target} + …" } }.`;
    throw new Mistake(`add appends to a list, and ${quote(name)} is ${describeType(type)}.`, remedy);
  }
  const change = { action: "add" as const, target: variableNode(param) };
  const read = readerOf(parseExpression(source, type.of, context, { change }), context.model);
  const next: Reader = (run) => {
    const element = read(run) as Element | undefined;
    if (element === undefined) return undefined;
    const list = trimmed(type, [...(run.datumOf(param) as Element[]), storable(element, name)]) as Element[];
    return unless(excessOfSize(type.max, list.length) ?? excessOf(type.of, element), list, param, run);
  };
  return { param, next };
}

function compileRemove(name: string, source: unknown, context: Context): Change {
  const param = context.param(name);
  const { type } = param;
  if (type.kind !== "list" && type.kind !== "map")
    throw new Mistake(`remove needs a list or a map, and ${quote(name)} is ${describeType(type)}.`, "Use set.");
  const change = { action: "remove" as const, target: variableNode(param) };
  const node = parseExpression(source, type.kind === "list" ? type.of : type.key, context, { change });
  const read = readerOf(node, context.model);
  const next: Reader = (run) => {
    const wanted = read(run);
    if (wanted === undefined) return undefined;
    const whole = run.datumOf(param);
    if (type.kind === "map") return (whole as DataMap).with(wanted as Scalar, undefined);
    const at = indexOfEqual(whole as Element[], wanted as Element);
    return at < 0 ? whole : (whole as Element[]).toSpliced(at, 1);
  };
  return { param, next };
}

function compileClear(name: unknown, context: Context): Change {
  if (typeof name !== "string") throw new Mistake(`"clear" is given ${quote(name)}.`, "Write { clear: deck }.");
  const param = context.param(name);
  param.isAssigned = true;
  const empty = emptyOf(param.type);
  return { param, next: () => empty, direct: (run) => run.store.assign(run.id, param, empty) };
}

/** The value, unless it is past a limit, which is then logged. */
function unless(excess: string | undefined, value: Datum, param: Variable, run: Run): Datum | undefined {
  if (!excess) return value;
  run.store.warn(run.id, `${quote(param.name)} cannot have ${excess}.`);
  return undefined;
}
