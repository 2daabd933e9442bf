import { encode } from "@colyseus/schema";
import { copiedInto } from "../../fsm/internal.js";

/** The byte that starts the changes of another object, whose id follows. */
const SWITCH = 255;
/** The most bytes that a number, or an operation with its index, takes. */
const NUMBER_BYTES = 9;
const FIRST_BYTES = 4096;

export type Primitive = number | string | boolean;
export type Write = (bytes: Uint8Array, value: never, at: { offset: number }) => void;

/** A buffer that grows. Values are written by Colyseus's own functions. */
export class Bytes {
  offset = 0;
  private array = new Uint8Array(FIRST_BYTES);

  /** The bytes from `start` on. They are valid until the next write. */
  since(start: number): Uint8Array {
    return this.array.subarray(start, this.offset);
  }

  byte(value: number): void {
    this.reserve(1);
    this.array[this.offset++] = value;
  }

  number(value: number): void {
    this.reserve(NUMBER_BYTES);
    encode.number(this.array, value, this);
  }

  value(write: Write, value: Primitive): void {
    this.reserve(typeof value === "string" ? NUMBER_BYTES + 3 * value.length : NUMBER_BYTES);
    write(this.array, value as never, this);
  }

  string(value: string): void {
    this.value(encode.string, value);
  }

  switchTo(id: number): void {
    this.byte(SWITCH);
    this.number(id);
  }

  /** Writes earlier bytes again. */
  repeat(start: number, end: number): void {
    this.reserve(end - start);
    this.array.copyWithin(this.offset, start, end);
    this.offset += end - start;
  }

  private reserve(count: number): void {
    if (this.offset + count <= this.array.length) return;
    this.array = copiedInto(new Uint8Array(2 * (this.offset + count)), this.array);
  }
}
