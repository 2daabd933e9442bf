import { checkIdentifier, isRaw, LIMITS, type Raw } from "../define/grammar.js";
import { Mistake, quote, unknownName } from "../define/problems.js";
import { parseSeconds } from "../define/time.js";
import { toDatum } from "./plain.js";
import { BOOLEAN, type Datum, type ElementType, NUMBER, type Scalar, type ScalarType, SIZES } from "./types.js";
import { TEXT, type Type } from "./types.js";

export interface Declaration<T = Type, D = Datum> {
  type: T;
  initial: D;
}

const KEYS = {
  list: ["list", "initial", "max", "last"],
  map: ["map", "key", "initial", "max"],
  text: ["text", "max"],
};
const SCALARS = new Map<unknown, ScalarType>([
  ["number", NUMBER],
  ["boolean", BOOLEAN],
  ["text", TEXT],
]);
const NUMBER_LIKE = /^\s*[-+]?(\d[\d.,]*|\.\d+)(e[-+]?\d+)?\s*$/i;

/** The type and the starting value of a param, a tuning value or a field, from what its definition says. */
export function readDeclaration(name: string, written: unknown): Declaration {
  if (Array.isArray(written))
    throw new Mistake(`${quote(name)} is ${quote(written)}.`, `Write { list: number, initial: ${quote(written)} }.`);
  if (!isRaw(written) || !("list" in written || "map" in written)) return readScalar(name, written);
  if ("list" in written) {
    checkKeys(written, "list");
    if (written.max !== undefined && written.last !== undefined)
      throw new Mistake(`${quote(name)} has both max and last.`, "Keep one: last is a max that drops the oldest.");
    const max = readMax(name, written.max ?? written.last, SIZES.collection);
    const of = readElement(name, written.list);
    return withInitial(name, { kind: "list", of, max, dropsOldest: written.last !== undefined }, written.initial ?? []);
  }
  checkKeys(written, "map");
  const key = SCALARS.get(written.key ?? "text");
  if (!key || key === BOOLEAN) throw unknownName("type of key", written.key, ["text", "number"]);
  const max = readMax(name, written.max, SIZES.collection);
  return withInitial(name, { kind: "map", key, of: readElement(name, written.map), max }, written.initial ?? {});
}

function readScalar(name: string, written: unknown): Declaration<ScalarType, Scalar> {
  if (typeof written === "boolean") return { type: BOOLEAN, initial: Number(written) };
  const number = typeof written === "number" ? written : parseSeconds(written);
  if (number !== undefined && !Number.isNaN(number)) return { type: NUMBER, initial: number + 0 };
  if (typeof written === "string" && NUMBER_LIKE.test(written)) {
    const remedy = `Write a number with a point and no quotes, or { text: ${quote(written)} } for text.`;
    throw new Mistake(`${quote(name)} is ${quote(written)}, which is text that looks like a number.`, remedy);
  }
  if (typeof written === "string") return readScalar(name, { text: written });
  if (!isRaw(written) || !("text" in written)) {
    const remedy = "Give a number, true, false, a time such as 2s, text, { list: number } or { map: number }.";
    throw new Mistake(`${quote(name)} is ${quote(written)}.`, remedy);
  }
  checkKeys(written, "text");
  const type: ScalarType = { kind: "text", max: readMax(name, written.max, SIZES.text) };
  return withInitial(name, type, written.text ?? "") as Declaration<ScalarType, Scalar>;
}

function readElement(name: string, written: unknown): ElementType {
  if (!isRaw(written)) {
    const type = SCALARS.get(written);
    if (type) return type;
    const remedy = 'Write number, boolean, text, or the fields of a record, as in { who: "", count: 0 }.';
    throw new Mistake(`The elements of ${quote(name)} are ${quote(written)}.`, remedy);
  }
  const entries = Object.entries(written);
  if (entries.length === 0 || entries.length > LIMITS.recordFields)
    throw new Mistake(`A record of ${quote(name)} has ${entries.length} fields.`, `Give 1 to ${LIMITS.recordFields}.`);
  return { kind: "record", fields: entries.map(([key, value]) => readField(name, key, value)) };
}

function readField(owner: string, name: string, written: unknown) {
  const isCollection = (value: unknown) => Array.isArray(value) || (isRaw(value) && !("text" in value));
  if (isCollection(written) || (["list", "map"].includes(name) && SCALARS.has(written)))
    throw new Mistake(`${quote(owner)} nests too deep.`, "An element is a number, a boolean, text or a flat record.");
  checkIdentifier(name);
  const { type, initial } = readScalar(`${owner}.${name}`, written);
  if (type === NUMBER && !Number.isFinite(initial))
    throw new Mistake(`${quote(`${owner}.${name}`)} is not finite.`, "Give a plain number.");
  // Only a field that states a limit has a lower one than any other text in a list.
  return { name, type: typeof written === "string" && type.kind === "text" ? TEXT : type, initial };
}

function readMax(name: string, written: unknown, { usual, most }: typeof SIZES.text): number {
  if (written === undefined) return usual;
  if (typeof written === "number" && Number.isInteger(written) && written >= 1 && written <= most) return written;
  throw new Mistake(`The limit of ${quote(name)} is ${quote(written)}.`, `Give a whole number from 1 to ${most}.`);
}

function checkKeys(written: Raw, form: keyof typeof KEYS): void {
  const unknown = Object.keys(written).find((key) => !KEYS[form].includes(key));
  if (unknown !== undefined) throw unknownName(`key of ${form === "text" ? form : `a ${form}`}`, unknown, KEYS[form]);
}

function withInitial(name: string, type: Type, written: unknown): Declaration {
  try {
    return { type, initial: toDatum({ name, type }, written) };
  } catch (error) {
    if (!(error instanceof TypeError || error instanceof RangeError)) throw error;
    throw new Mistake(error.message, "Change its starting value, or its declaration.");
  }
}
