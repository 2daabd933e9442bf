import { mix, quote } from "../../fsm/internal.js";

/*
 * A saved world as bytes. Numbers are little-endian, and each part starts at a multiple of 8.
 *
 *   | "TSWD" | format | checksum | length of the text | length of it all | 0 | JSON text | arrays |
 *
 * The checksum covers the format and the words after itself. Every later format keeps this header and this checksum, so
 * that a reader can tell a newer save from a damaged one. In the text, `{ "@": tagged }` stands for what JSON cannot hold.
 */

const MAGIC = 0x44575354;
export const SAVE_FORMAT = 2;
const enum Word {
  Magic,
  Format,
  Checksum,
  TextBytes,
  AllBytes,
}
const HEADER_BYTES = 24;
const WORDS_BETWEEN_YIELDS = 1 << 18;
const ARRAY_TYPES = { Int32Array, Uint8Array };

type Numbers = Int32Array | Uint8Array;
type Tagged =
  /** `start` counts bytes from the first array. */
  | [type: keyof typeof ARRAY_TYPES, start: number, length: number]
  /** One that is not finite. */
  | [type: "Number", text: string]
  /** One that has the key `@` itself. */
  | [type: "Object", entries: [string, unknown][]];

/** The text of each constant that has been packed. */
const constantTexts = new WeakMap<object, string>();
/** Holds a constant's place until its text is put in. Inside a string, these quotes would be escaped. */
const CONSTANT = /\{"@":(\d+)\}/g;

interface PackOptions {
  /** Objects in the data that never change and have no typed arrays. Each is turned into text only once. */
  constants?: Set<object>;
  /** Gives zeros that start a buffer. */
  allocate?: (length: number) => Uint8Array;
}

/** For bytes that are cut short or changed, in place of which an earlier save may do. */
export class DamagedSave extends Error {}

function aligned(bytes: number): number {
  return Math.ceil(bytes / 8) * 8;
}

function tag(...tagged: Tagged): object {
  return { "@": tagged };
}

/**
 * A list or an object with each value replaced, or the same one if none changes. JSON's own replacer and reviver take
 * several times as long.
 */
function replaced(container: object, replace: (value: unknown, key: string | number) => unknown): object {
  const keys = Array.isArray(container) ? undefined : Object.keys(container);
  const values = container as Record<string | number, unknown>;
  let copy: typeof values | undefined;
  for (let i = 0; i < (keys ?? (container as unknown[])).length; i++) {
    const key = keys ? keys[i] : i;
    const value = values[key];
    const next = replace(value, key);
    if (next !== value) (copy ??= keys ? { ...values } : Object.assign([], values))[key] = next;
  }
  return copy ?? container;
}

/** Copies plain data and its typed arrays at once. The bytes are whole only after `seal`. */
export function pack(data: object, { constants, allocate }: PackOptions = {}): Uint8Array {
  const texts: string[] = [];
  const arrays: [Numbers, number][] = [];
  let arrayBytes = 0;
  const withTags = (value: unknown, key: string | number): unknown => {
    if (typeof value === "number" && !Number.isFinite(value)) return tag("Number", String(value));
    if (typeof value !== "object" || value === null) return value;
    if (constants?.has(value)) return { "@": texts.push(constantTexts.get(value) ?? writeConstant(value)) - 1 };
    if (Array.isArray(value)) return replaced(value, withTags);
    if (value instanceof Int32Array || value instanceof Uint8Array) {
      const at = arrayBytes;
      arrays.push([value, at]);
      arrayBytes += aligned(value.byteLength);
      return tag(value instanceof Int32Array ? "Int32Array" : "Uint8Array", at, value.length);
    }
    if (Symbol.iterator in value)
      throw new TypeError(`The field ${quote(key)} is a ${value.constructor.name}, and only plain data can be saved.`);
    const plain = replaced(value, withTags);
    return "@" in plain ? tag("Object", Object.entries(plain)) : plain;
  };
  const textOf = (value: object) => JSON.stringify(withTags(value, "")).replace(CONSTANT, (_, index) => texts[index]);
  const writeConstant = (value: object) => {
    constantTexts.set(value, textOf({ ...value }));
    return constantTexts.get(value)!;
  };
  const text = new TextEncoder().encode(textOf(data));
  const start = HEADER_BYTES + aligned(text.length);
  const bytes = allocate?.(start + arrayBytes) ?? new Uint8Array(start + arrayBytes);
  new Uint32Array(bytes.buffer).set([MAGIC, SAVE_FORMAT, 0, text.length, bytes.length]);
  bytes.set(text, HEADER_BYTES);
  for (const [{ buffer, byteOffset, byteLength }, at] of arrays)
    bytes.set(new Uint8Array(buffer, byteOffset, byteLength), start + at);
  return bytes;
}

export function* seal(bytes: Uint8Array): Generator<void, Uint8Array> {
  new Uint32Array(bytes.buffer)[Word.Checksum] = yield* checksumOf(bytes);
  return bytes;
}

export function* unpack(given: Uint8Array): Generator<void, { format: number; data: unknown }> {
  if (!(given instanceof Uint8Array)) throw new TypeError("Give the Uint8Array that save() returned.");
  // A Buffer may start anywhere in its memory, where words cannot.
  const bytes = new Uint8Array(given);
  const header = new Uint32Array(bytes.buffer, 0, Math.min(HEADER_BYTES, bytes.length) >> 2);
  if (header[Word.Magic] !== MAGIC) throw new DamagedSave("This is not a saved world.");
  if (header[Word.AllBytes] !== bytes.length || bytes.length % 8 !== 0)
    throw new DamagedSave(`The saved world is cut short or damaged: it has ${bytes.length} bytes.`);
  const format = header[Word.Format];
  const isKnown = format >= 1 && format <= SAVE_FORMAT;
  const otherFormat = !isKnown && `has format ${format}; this release reads formats 1 to ${SAVE_FORMAT}`;
  if (header[Word.Checksum] !== (yield* checksumOf(bytes)))
    throw new DamagedSave(
      `The saved world is damaged: its checksum is wrong${otherFormat ? `, and it ${otherFormat}` : ""}.`,
    );
  if (otherFormat) throw new Error(`The saved world ${otherFormat}.`);

  const start = HEADER_BYTES + aligned(header[Word.TextBytes]);
  const text = new TextDecoder().decode(bytes.subarray(HEADER_BYTES, HEADER_BYTES + header[Word.TextBytes]));
  const withoutTags = (value: unknown): unknown => {
    if (typeof value !== "object" || value === null) return value;
    const plain = replaced(value, withoutTags);
    const tagged = (plain as { "@"?: Tagged })["@"];
    if (!tagged) return plain;
    if (tagged[0] === "Number") return Number(tagged[1]);
    if (tagged[0] === "Object") return Object.fromEntries(tagged[1]);
    const [type, at, length] = tagged;
    return new ARRAY_TYPES[type](bytes.buffer, start + at, length);
  };
  return { format, data: withoutTags(JSON.parse(text)) };
}

function* checksumOf(bytes: Uint8Array): Generator<void, number> {
  const words = new Int32Array(bytes.buffer, 0, bytes.length >> 2);
  let hash = words[Word.Format];
  for (let from = Word.Checksum + 1; from < words.length; from += WORDS_BETWEEN_YIELDS) {
    hash = mixWords(hash, words.subarray(from, from + WORDS_BETWEEN_YIELDS));
    yield;
  }
  return hash >>> 0;
}

function mixWords(start: number, words: Int32Array): number {
  let hash = start;
  for (let i = 0; i < words.length; i++) hash = mix(hash, words[i]);
  return hash;
}
