import { isRaw } from "../define/grammar.js";
import { quote, suggest } from "../define/problems.js";
import { parseSeconds } from "../define/time.js";
import type { Value } from "../types.js";
import { DataMap } from "./data-map.js";
import { excessOf, excessOfSize, LimitError, trimmed } from "./limits.js";
import { type Datum, defaultOf, describeType, type Element, type MapType, type RecordType } from "./types.js";
import type { Scalar, Type } from "./types.js";

/* Values cross between the engine's own form and plain data here. Both ways make a copy. */

interface Named {
  name: string;
  type: Type;
}

export function toPlain(type: Type, datum: Datum): Value {
  switch (type.kind) {
    case "boolean":
      return datum !== 0;
    case "number":
    case "text":
      return datum as Scalar;
    case "record":
      return objectOf(
        type.fields.map(({ name }) => name),
        (i) => toPlain(type.fields[i].type, (datum as Scalar[])[i]),
      );
    case "list":
      return (datum as Element[]).map((element) => toPlain(type.of, element)) as Value;
    case "map": {
      const { keys, values } = datum as DataMap;
      return objectOf(keys, (i) => toPlain(type.of, values[i]));
    }
  }
}

/** A value from outside, as it is stored. Throws if it is of another type, and a `LimitError` if it is too long. */
export function toDatum({ name, type }: Named, value: unknown): Datum {
  if (type.kind === "number") return toNumber(name, value);
  const isTooLong = type.kind === "list" && !type.dropsOldest && Array.isArray(value);
  // A long list is refused before it is read.
  refuseExcess(name, isTooLong ? excessOfSize(type.max, value.length) : undefined);
  const datum = trimmed(type, convert(name, type, value, false));
  refuseExcess(name, excessOf(type, datum));
  return datum;
}

/**
 * A value that was stored under an earlier definition, or undefined if its type has changed. It is kept whole even if it
 * is past today's limit. A record's fields are taken by name.
 */
export function carriedOver({ name, type }: Named, value: unknown): Datum | undefined {
  if (type.kind === "number") return typeof value === "number" && !Number.isNaN(value) ? value : undefined;
  try {
    return convert(name, type, value, true);
  } catch (error) {
    if (error instanceof TypeError) return undefined;
    throw error;
  }
}

function refuseExcess(name: string, excess: string | undefined): void {
  if (excess) throw new LimitError(`${quote(name)} cannot have ${excess}.`);
}

function toNumber(name: string, value: unknown): number {
  const number = typeof value === "number" ? value : parseSeconds(value);
  // Adding 0 turns -0 into 0, which is all that JSON keeps.
  if (number !== undefined && !Number.isNaN(number)) return number + 0;
  throw new TypeError(`${quote(name)} takes a number, not ${quote(value)}.`);
}

/** A value that is plainly of this type. Trying this first saves naming each element for an error that it does not have. */
function asScalar({ kind }: Type, value: unknown): Scalar | undefined {
  if (kind === "number") return Number.isFinite(value) ? (value as number) + 0 : undefined;
  if (kind === "boolean") return typeof value === "boolean" ? Number(value) : undefined;
  return kind === "text" && typeof value === "string" ? value.toWellFormed() : undefined;
}

function convert(name: string, type: Type, value: unknown, isLenient: boolean): Datum {
  const scalar = asScalar(type, value);
  if (scalar !== undefined) return scalar;
  if (type.kind === "number") {
    const number = toNumber(name, value);
    if (Number.isFinite(number)) return number;
    throw new TypeError(`${quote(name)} takes a finite number, not ${quote(value)}.`);
  }
  if (type.kind === "list" && Array.isArray(value))
    return [...value].map(
      (item, i) => asScalar(type.of, item) ?? (convert(`${name}[${i}]`, type.of, item, isLenient) as Element),
    );
  if (type.kind === "record" && isPlainObject(value)) return convertRecord(name, type, value, isLenient);
  if (type.kind === "map" && isPlainObject(value)) return convertMap(name, type, value, isLenient);
  throw new TypeError(`${quote(name)} takes ${describeType(type)}, not ${quote(value)}.`);
}

function convertRecord(name: string, { fields }: RecordType, value: Record<string, unknown>, isLenient: boolean) {
  const names = fields.map((field) => field.name);
  const unknown = isLenient ? undefined : Object.keys(value).find((key) => !names.includes(key));
  if (unknown !== undefined)
    throw new TypeError(`${quote(name)} has no field ${quote(unknown)}. ${suggest(unknown, names)}`);
  return fields.map((field) => {
    if (!Object.hasOwn(value, field.name)) return field.initial;
    if (isLenient) return (carriedOver(field, value[field.name]) as Scalar | undefined) ?? field.initial;
    return convert(`${name}.${field.name}`, field.type, value[field.name], false) as Scalar;
  });
}

function convertMap(name: string, type: MapType, value: Record<string, unknown>, isLenient: boolean): DataMap {
  const entries = Object.keys(value).map((key): [Scalar, Element] => {
    const item = value[key];
    const converted = keyFromText(type, key);
    if (converted === undefined) throw new TypeError(`The keys of ${quote(name)} are numbers, not ${quote(key)}.`);
    return [converted, asScalar(type.of, item) ?? (convert(`${name}.${key}`, type.of, item, isLenient) as Element)];
  });
  return DataMap.from(entries, defaultOf(type.of));
}

/** A map's key as plain data spells it. Undefined if it should be a number and is not. */
export function keyFromText({ key }: MapType, text: string): Scalar | undefined {
  if (key.kind === "text") return text.toWellFormed();
  return text.trim() !== "" && Number.isFinite(Number(text)) ? Number(text) + 0 : undefined;
}

/** A `Map` or a `Set` would otherwise read as empty. */
function isPlainObject(value: unknown): value is Record<string, unknown> {
  return isRaw(value) && !(Symbol.iterator in value);
}

function objectOf(keys: readonly Scalar[], valueAt: (index: number) => Value): Value {
  // An assignment is much quicker, but would not make `__proto__` an ordinary key.
  if (keys.includes("__proto__")) return Object.fromEntries(keys.map((key, i) => [key, valueAt(i)])) as Value;
  const object: Record<Scalar, Value> = {};
  for (let i = 0; i < keys.length; i++) object[keys[i]] = valueAt(i);
  return object as Value;
}
