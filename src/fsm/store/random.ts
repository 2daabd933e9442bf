/** Folds a word into a 32-bit hash. Integer arithmetic only, so every JavaScript engine agrees. */
export function mix(hash: number, word: number): number {
  let bits = (Math.imul(hash, 0x2c1b3c6d) + Math.imul(word + 1, 0x9e3779b1)) | 0;
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

/** A hash as a number in [0, 1). */
export function fraction(hash: number): number {
  return (hash >>> 0) / 4294967296;
}
