/* Small values packed into a row. `at` counts bits from the start of the row, and no value spans two words. */

export const WORD_BITS = 32;

export function readBits(words: Int32Array, row: number, at: number, mask: number): number {
  // A shift takes its count modulo 32.
  return (words[row + (at >> 5)] >> at) & mask;
}

export function writeBits(words: Int32Array, row: number, at: number, mask: number, value: number): void {
  const word = row + (at >> 5);
  words[word] = (words[word] & ~(mask << at)) | (value << at);
}

export function maskOf(bits: number): number {
  return (1 << bits) - 1;
}
