/** A set of indexes, as one bit for each, in words of 32. Words that are missing at the end are 0. */
export type BitSet = number[];

export function wordOf(set: Readonly<BitSet>, word: number): number {
  return word < set.length ? set[word] : 0;
}

export function includes(set: Readonly<BitSet>, index: number): boolean {
  return (wordOf(set, index >> 5) & (1 << index)) !== 0;
}

export function include(set: BitSet, index: number): void {
  while (set.length <= index >> 5) set.push(0);
  set[index >> 5] |= 1 << index;
}

export function exclude(set: BitSet, index: number): void {
  if (index >> 5 < set.length) set[index >> 5] &= ~(1 << index);
}

export function isEmpty(set: Readonly<BitSet>): boolean {
  for (let word = 0; word < set.length; word++) if (set[word] !== 0) return false;
  return true;
}

export function isSame(one: Readonly<BitSet>, other: Readonly<BitSet>): boolean {
  for (let word = 0; word < Math.max(one.length, other.length); word++)
    if (wordOf(one, word) !== wordOf(other, word)) return false;
  return true;
}

/** Makes `result` those of `some` that are not among `others`, and returns it. */
export function difference(some: Readonly<BitSet>, others: Readonly<BitSet>, result: BitSet): BitSet {
  for (let word = 0; word < Math.max(some.length, result.length); word++)
    result[word] = wordOf(some, word) & ~wordOf(others, word);
  return result;
}

/** Adds to `result` those that are in just one of the two. */
export function includeDiffering(one: Readonly<BitSet>, other: Readonly<BitSet>, result: BitSet): void {
  for (let word = 0; word < Math.max(one.length, other.length); word++)
    result[word] = wordOf(result, word) | (wordOf(one, word) ^ wordOf(other, word));
}

export function forEachIndex(set: Readonly<BitSet>, visit: (index: number) => void): void {
  for (let word = 0; word < set.length; word++)
    for (let bits = set[word]; bits !== 0; bits &= bits - 1) visit(lowestIndex(word, bits));
}

/** The one index of a set that has just one, or else -1. */
export function onlyIndex(set: Readonly<BitSet>): number {
  let only = -1;
  for (let word = 0; word < set.length; word++) {
    const bits = set[word];
    if (bits === 0) continue;
    if (only >= 0 || (bits & (bits - 1)) !== 0) return -1;
    only = lowestIndex(word, bits);
  }
  return only;
}

/** The index of the lowest bit that is set in one word of a set. */
export function lowestIndex(word: number, bits: number): number {
  return 32 * word + 31 - Math.clz32(bits & -bits);
}
