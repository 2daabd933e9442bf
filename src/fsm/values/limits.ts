import { DataMap, isEqual } from "./data-map.js";
import { type Datum, defaultOf, type Element, isNumeric, type Scalar, type Type } from "./types.js";

/** For a value that is longer than its type allows. */
export class LimitError extends RangeError {}

/** What a value has too much of, such as `more than 52 elements`. Undefined if it is within its type's limits. */
export function excessOf(type: Type, datum: Datum): string | undefined {
  switch (type.kind) {
    case "number":
    case "boolean":
      return undefined;
    case "text":
      return isLonger(datum as string, type.max) ? `more than ${type.max} characters` : undefined;
    case "record":
      return firstExcess(type.fields, (field, index) => excessOf(field.type, (datum as Scalar[])[index]));
    case "list":
      return excessOfSize(type.max, (datum as Element[]).length) ?? excessOfAll(type.of, datum as Element[]);
    case "map": {
      const { keys, values } = datum as DataMap;
      return excessOfSize(type.max, keys.length) ?? excessOfAll(type.key, keys) ?? excessOfAll(type.of, values);
    }
  }
}

export function excessOfSize(max: number, size: number): string | undefined {
  return size > max ? `more than ${max} elements` : undefined;
}

/**
 * A value without what this type does not keep: the oldest elements of a list that drops them, and a map's records that
 * equal its default, which may not be that of the map that they came from.
 */
export function trimmed(type: Type, datum: Datum): Datum {
  if (type.kind === "map" && type.of.kind === "record") {
    const [{ keys, values }, absent] = [datum as DataMap, defaultOf(type.of)];
    if (!values.some((value) => isEqual(value, absent))) return datum;
    return DataMap.from(
      keys.map((key, i) => [key, values[i]]),
      absent,
    );
  }
  const list = datum as Element[];
  return type.kind === "list" && type.dropsOldest && list.length > type.max ? list.slice(-type.max) : datum;
}

/** A character may take two of a string's units. */
function isLonger(text: string, max: number): boolean {
  return text.length > max && (text.length > 2 * max || [...text].length > max);
}

function excessOfAll(type: Type, elements: readonly Element[]): string | undefined {
  return isNumeric(type) ? undefined : firstExcess(elements, (element) => excessOf(type, element));
}

function firstExcess<T>(items: readonly T[], find: (item: T, index: number) => string | undefined) {
  for (let i = 0; i < items.length; i++) {
    const excess = find(items[i], i);
    if (excess) return excess;
  }
  return undefined;
}
