import { mix, quote, spell, unspell } from "../../fsm/internal.js";

/*
 * A saved world as bytes. Numbers are little-endian, and each part starts at a multiple of 8.
 *
 *   | "TSWD" | format | checksum | length of the text | length of it all | 0 | JSON text | arrays |
 *
 * The checksum covers the words after it. In the text, `{ "@": [type, start, length] }` stands for one of the arrays.
 */

const MAGIC = 0x44575354;
const FORMAT = 1;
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
type Placed = [type: keyof typeof ARRAY_TYPES, start: number, length: number];

/** For bytes that are cut short or changed, in place of which an earlier save may do. */
export class DamagedSave extends Error {}

function aligned(bytes: number): number {
  return Math.ceil(bytes / 8) * 8;
}

/** Copies plain data and its typed arrays at once. The bytes are whole only after `seal`. */
export function pack(data: object): Uint8Array {
  const arrays: [Numbers, number][] = [];
  let arrayBytes = 0;
  const replace = (key: string, value: unknown) => {
    if (value instanceof Int32Array || value instanceof Uint8Array) {
      const placed: Placed = [value instanceof Int32Array ? "Int32Array" : "Uint8Array", arrayBytes, value.length];
      arrays.push([value, arrayBytes]);
      arrayBytes += aligned(value.byteLength);
      return { "@": placed };
    }
    if (typeof value === "object" && value !== null && Symbol.iterator in value && !Array.isArray(value))
      throw new TypeError(`The field ${quote(key)} is a ${value.constructor.name}, and only plain data can be saved.`);
    return spell(key, value);
  };
  const text = new TextEncoder().encode(JSON.stringify(data, replace));
  const start = HEADER_BYTES + aligned(text.length);
  const bytes = new Uint8Array(start + arrayBytes);
  new Uint32Array(bytes.buffer).set([MAGIC, FORMAT, 0, text.length, bytes.length]);
  bytes.set(text, HEADER_BYTES);
  for (const [{ buffer, byteOffset, byteLength }, at] of arrays)
    bytes.set(new Uint8Array(buffer, byteOffset, byteLength), start + at);
  return bytes;
}

export function* seal(bytes: Uint8Array): Generator<void, Uint8Array> {
  new Uint32Array(bytes.buffer)[Word.Checksum] = yield* checksumOf(bytes);
  return bytes;
}

export function* unpack(given: Uint8Array): Generator<void, unknown> {
  if (!(given instanceof Uint8Array)) throw new TypeError("Give the Uint8Array that save() returned.");
  // A Buffer may start anywhere in its memory, where words cannot.
  const bytes = new Uint8Array(given);
  const header = new Uint32Array(bytes.buffer, 0, Math.min(HEADER_BYTES, bytes.length) >> 2);
  if (header[Word.Magic] !== MAGIC) throw new DamagedSave("This is not a saved world.");
  if (header[Word.Format] > FORMAT)
    throw new Error(`The saved world has format ${header[Word.Format]}; this release reads format ${FORMAT}.`);
  if (header[Word.AllBytes] !== bytes.length || bytes.length % 8 !== 0)
    throw new DamagedSave(`The saved world is cut short or damaged: it has ${bytes.length} bytes.`);
  if (header[Word.Format] !== FORMAT || header[Word.Checksum] !== (yield* checksumOf(bytes)))
    throw new DamagedSave("The saved world is damaged: its checksum is wrong.");

  const start = HEADER_BYTES + aligned(header[Word.TextBytes]);
  const text = new TextDecoder().decode(bytes.subarray(HEADER_BYTES, HEADER_BYTES + header[Word.TextBytes]));
  return JSON.parse(text, (key, value) => {
    const placed: Placed | undefined = value?.["@"];
    if (!Array.isArray(placed)) return unspell(key, value);
    const [type, at, length] = placed;
    return new ARRAY_TYPES[type](bytes.buffer, start + at, length);
  });
}

function* checksumOf(bytes: Uint8Array): Generator<void, number> {
  const words = new Int32Array(bytes.buffer);
  let hash = 0;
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
