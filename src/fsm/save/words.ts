import { DataMap } from "../values/data-map.js";
import { type Datum, type Element, isNumeric, type Scalar, type Type } from "../values/types.js";

const number = new Float64Array(1);
const numberWords = new Int32Array(number.buffer);

/** JSON has no infinity or NaN, so they are spelt out. */
function encodeNonFinite(_key: string, value: unknown): unknown {
  return typeof value === "number" && !Number.isFinite(value) ? { "#": String(value) } : value;
}

function decodeNonFinite(_key: string, value: unknown): unknown {
  const spelt = (value as { "#"?: string } | null)?.["#"];
  return spelt === undefined ? value : Number(spelt);
}

/** Writes numbers and plain data as 32-bit words. */
export class WordWriter {
  private readonly written: number[] = [];

  words(words: ArrayLike<number>): void {
    for (let i = 0; i < words.length; i++) this.written.push(words[i]);
  }

  number(value: number): void {
    number[0] = value;
    this.words(numberWords);
  }

  datum(datum: Datum): void {
    if (typeof datum === "number") this.number(datum);
    else this.value(datum instanceof DataMap ? [datum.keys, datum.values] : datum);
  }

  value(value: unknown): void {
    const bytes = new TextEncoder().encode(JSON.stringify(value, encodeNonFinite));
    const words = new Int32Array(Math.ceil(bytes.length / 4));
    new Uint8Array(words.buffer).set(bytes);
    this.words([bytes.length]);
    this.words(words);
  }

  finish(): Int32Array {
    return new Int32Array(this.written);
  }
}

export class WordReader {
  private readonly all: Int32Array;
  private at = 0;

  constructor(words: ArrayLike<number>) {
    this.all = words instanceof Int32Array ? words : Int32Array.from(words);
  }

  words(count: number): Int32Array {
    if (count < 0 || this.at + count > this.all.length) throw new Error("It is cut short.");
    this.at += count;
    return this.all.subarray(this.at - count, this.at);
  }

  number(): number {
    numberWords.set(this.words(2));
    return number[0];
  }

  datum(type: Type): Datum {
    if (isNumeric(type)) return this.number();
    return type.kind === "map" ? new DataMap(...(this.value() as [Scalar[], Element[]])) : (this.value() as Datum);
  }

  value(): unknown {
    const [length] = this.words(1);
    const { buffer, byteOffset } = this.words(Math.ceil(length / 4));
    return JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, byteOffset, length)), decodeNonFinite);
  }

  finish(): void {
    if (this.at < this.all.length) throw new Error("It is too long.");
  }
}
