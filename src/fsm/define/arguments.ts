import { type Reader, readerOf } from "../expression/formula.js";
import type { Node } from "../expression/node.js";
import { parseExpression } from "../expression/parse.js";
import type { Run } from "../run/run.js";
import type { Argument, Shape } from "../types.js";
import { keyFromText, toPlain } from "../values/plain.js";
import { BOOLEAN, describeType, isSameType, listOf, NUMBER, SIZES, TEXT, type Type } from "../values/types.js";
import { readPath } from "./changes.js";
import type { Context } from "./context.js";
import { entriesOf, isCutAtComma, isRaw } from "./grammar.js";
import type { Call, Use } from "./model.js";
import { Mistake, quote, unknownName } from "./problems.js";

/* The arguments of checked actions, which are given to their code as plain data. */

/** In place of an argument that reached something missing. The action is then not run. */
export const MISSING = Symbol("missing");

type Read = (run: Run) => unknown;
type ArgumentUse = NonNullable<Use["argument"]>;

const REFS = listOf(NUMBER);
const AMOUNTS: Type = { kind: "map", key: TEXT, of: NUMBER, max: SIZES.collection.most };

const WANTED: Record<Argument, string> = {
  number: "number",
  boolean: "boolean",
  string: "string",
  text: "text",
  name: "name",
  reference: "name or a ref",
  recipients: "name or a ref",
  values: "map of values",
  amounts: "map of amounts",
};

export function compileArgument(argument: unknown, shape: Shape, name: string, call: Call, context: Context): Read {
  const given = argument !== undefined && argument !== null;
  if (shape === "nothing") {
    if (given) throw new Mistake(`${quote(name)} takes no argument.`, `Write just ${name}.`);
    return () => undefined;
  }
  if (typeof shape !== "string") return compileFields(given ? argument : {}, shape, name, call, context);
  if (!given || ((shape === "string" || shape === "name") && typeof argument !== "string"))
    throw new Mistake(`${quote(name)} needs a ${WANTED[shape]}.`, `Write { ${name}: <${WANTED[shape]}> }.`);
  const use = { call, field: name };
  switch (shape) {
    case "string":
      return () => argument;
    case "name":
      return compileNameOr([TEXT], argument, use, context);
    case "reference":
      return compileNameOr([NUMBER, TEXT], argument, use, context);
    case "recipients":
      return compileNameOr([NUMBER, TEXT, REFS], argument, use, context);
    case "values":
      return compileValues(argument, name, call, context);
    case "amounts":
      return compileAmounts(argument, use, context);
    default:
      return plainReader(
        parseExpression(argument, { number: NUMBER, boolean: BOOLEAN, text: TEXT }[shape], context, { argument: use }),
        context,
      );
  }
}

function compileFields(fields: unknown, shape: Shape & object, name: string, call: Call, context: Context): Read {
  const keys = Object.keys(shape);
  if (!isRaw(fields))
    throw new Mistake(`${quote(name)} takes fields.`, `Write { ${name}: { ${keys.join(": …, ")}: … } }.`);
  for (const [key] of entriesOf(fields).filter(([key]) => !keys.includes(key))) {
    const { message, remedy } = unknownName(`field of ${name}`, key, keys);
    context.report([fields, key], message, remedy);
  }
  const readers = keys
    .filter((key) => Object.hasOwn(fields, key) || !shape[key].endsWith("?"))
    .map((key) => ({
      key,
      read: compileArgument(fields[key], shape[key].replace("?", "") as Shape, key, call, context),
    }));
  return (run) => {
    const values: Record<string, unknown> = {};
    for (const { key, read } of readers) {
      const value = read(run);
      if (value === MISSING) return MISSING;
      values[key] = value;
    }
    return values;
  };
}

function plainReader(node: Node, { model }: Context): Read {
  const read = readerOf(node, model);
  const { type } = node;
  if (type.kind === "number") return (run) => read(run) ?? MISSING;
  return (run) => {
    const value = read(run);
    return value === undefined ? MISSING : toPlain(type, value);
  };
}

/** An expression of one of these types, or else a name. A group's name stays a name, since the host knows its members. */
function compileNameOr(types: Type[], argument: unknown, use: ArgumentUse, context: Context): Read {
  const { call } = use;
  const { queries } = context.model;
  const queryCount = queries.length;
  try {
    const node = parseExpression(argument, undefined, context, { argument: use });
    const isGroup = node.kind === "query" && node.form === "name" && node.type.kind !== "number";
    if (!isGroup && types.some((type) => isSameType(type, node.type))) return plainReader(node, context);
    const wanted = describeType(types[0]);
    throw new Mistake(`${quote(argument)} is ${describeType(node.type)}, not ${wanted}.`, `Give ${wanted} here.`);
  } catch (error) {
    if (!(error instanceof Mistake) || typeof argument !== "string" || isCutAtComma(argument)) throw error;
    queries.length = queryCount;
    call.names.push(argument);
    call.mistakes.set(argument, error);
    return () => argument;
  }
}

function compileValues(argument: unknown, name: string, call: Call, context: Context): Read {
  if (!isRaw(argument)) throw new Mistake(`${quote(name)} is ${quote(argument)}.`, "Write { name: value }.");
  const readers = entriesOf(argument).map(([key, value]) => {
    const node = parseExpression(value, undefined, context, { argument: { call, field: name, key } });
    call.types.set(key, node.type);
    return { key, read: plainReader(node, context) };
  });
  // A copy of this has each key as its own, even `__proto__`.
  const blank = Object.fromEntries<unknown>(readers.map(({ key }) => [key, undefined]));
  return (run) => {
    const values = { ...blank };
    let isWhole = true;
    // All are read even after one is missing, since each may draw a random number.
    for (const { key, read } of readers) if ((values[key] = read(run)) === MISSING) isWhole = false;
    return isWhole ? values : MISSING;
  };
}

/** Pairs of a path, such as `gold` or `bag.sword`, and a number. */
function compileAmounts(argument: unknown, use: ArgumentUse, context: Context): Read {
  if (!isRaw(argument)) {
    const read = plainReader(parseExpression(argument, AMOUNTS, context), context);
    return (run) => {
      const amounts = read(run);
      return amounts === MISSING ? MISSING : Object.entries(amounts as object);
    };
  }
  const readers = entriesOf(argument).map(([path, amount]) => [
    compileAmountPath(path, use, context),
    readerOf(parseExpression(amount, NUMBER, context), context.model),
  ]);
  return (run) => {
    const pairs = readers.map((pair) => pair.map((read) => read(run)));
    return pairs.some((pair) => pair.includes(undefined)) ? MISSING : pairs;
  };
}

/** All that follows a dot is the key, as it is in a map of amounts. */
function compileAmountPath(written: string, use: ArgumentUse, context: Context): Reader {
  const [, name, key] = /^([^.[]*)\.(.*)$/s.exec(written) ?? [];
  const path = name === undefined ? readPath(written, context, use) : undefined;
  const param = path?.param ?? context.param(name);
  const { type } = param;
  const isKeyed = !path || path.key !== undefined;
  const holdsAmounts = isKeyed ? type.kind === "map" && type.of.kind === "number" : type.kind === "number";
  if (!holdsAmounts || (!path && type.kind === "map" && keyFromText(type, key) === undefined))
    throw new Mistake(`${quote(written)} is not an amount.`, "Name a number, or a key of a map of numbers.");
  if (!path?.key) return () => (path ? param.name : written);
  const read = readerOf(path.key, context.model);
  return (run) => {
    const value = read(run);
    return value === undefined ? undefined : `${param.name}.${value}`;
  };
}
