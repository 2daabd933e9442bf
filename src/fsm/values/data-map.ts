import { type Datum, defaultOf, type Element, type Scalar, type Type } from "./types.js";

/** So few keys are found sooner by comparing each. */
const MAX_FOR_PLAIN_SCAN = 8;

/** A map whose keys are in ascending order. A change gives a new one. */
export class DataMap {
  constructor(
    readonly keys: readonly Scalar[],
    readonly values: readonly Element[],
    /** Made when first needed, and shared by all versions that have the same keys. */
    private positions: Map<Scalar, number> | undefined = undefined,
  ) {}

  /** Of entries with the same key, the last counts. Those that equal `absent` are left out. */
  static from(entries: [Scalar, Element][], absent?: Element): DataMap {
    // A map that code has read and changed is nearly always still in order.
    const isInOrder = entries.every((entry, i) => i === 0 || entries[i - 1][0] < entry[0]);
    const sorted = isInOrder ? entries : [...new Map(entries)].sort((a, b) => (a[0] < b[0] ? -1 : 1));
    const kept = absent === undefined ? sorted : sorted.filter((entry) => !isEqual(entry[1], absent));
    if (kept.length === 0) return EMPTY_MAP;
    return new DataMap(
      kept.map((entry) => entry[0]),
      kept.map((entry) => entry[1]),
    );
  }

  get(key: Scalar): Element | undefined {
    const at = this.indexOf(key);
    return at < 0 ? undefined : this.values[at];
  }

  /** With undefined, the key is removed. */
  with(key: Scalar, value: Element | undefined): DataMap {
    const { keys, values } = this;
    const at = this.firstFrom(key);
    if (keys[at] !== key) {
      return value === undefined ? this : new DataMap(keys.toSpliced(at, 0, key), values.toSpliced(at, 0, value));
    }
    if (value !== undefined) return new DataMap(keys, values.with(at, value), this.positions);
    return keys.length === 1 ? EMPTY_MAP : new DataMap(keys.toSpliced(at, 1), values.toSpliced(at, 1));
  }

  private indexOf(key: Scalar): number {
    const { keys } = this;
    if (keys.length > MAX_FOR_PLAIN_SCAN) return (this.positions ?? this.findPositions()).get(key) ?? -1;
    for (let i = 0; i < keys.length; i++) if (keys[i] === key) return i;
    return -1;
  }

  private findPositions(): Map<Scalar, number> {
    const positions = new Map<Scalar, number>();
    this.keys.forEach((key, index) => positions.set(key, index));
    return (this.positions = positions);
  }

  /** The index of the first key that is not below this one. */
  private firstFrom(key: Scalar): number {
    let low = 0;
    for (let high = this.keys.length; low < high;) {
      const middle = (low + high) >> 1;
      if (this.keys[middle] < key) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

export const EMPTY_MAP = new DataMap([], []);

const EMPTY_LIST: readonly Element[] = [];

/** Zero, false, or what has nothing in it. */
export function emptyOf(type: Type): Datum {
  return type.kind === "list" ? EMPTY_LIST : type.kind === "map" ? EMPTY_MAP : defaultOf(type);
}

/** Compares two values of one type. */
export function isEqual(one: Datum, other: Datum): boolean {
  if (one === other) return true;
  if (typeof one !== "object") return false;
  if (one instanceof DataMap)
    return isEqual(one.keys, (other as DataMap).keys) && isEqual(one.values, (other as DataMap).values);
  const items = other as readonly Element[];
  if (one.length !== items.length) return false;
  for (let i = 0; i < one.length; i++) if (one[i] !== items[i] && !isEqual(one[i], items[i])) return false;
  return true;
}
