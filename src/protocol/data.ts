import type { Element, Value } from "../fsm/index.js";

/** Stands before each key of a map. Colyseus would take a bare `__proto__` or `toString` for one that it already has. */
export const KEY_PREFIX = ":";

/** A map of a schema, on either side of the wire. */
export type SyncedMap<Item> = { forEach(visit: (item: Item, key: string) => void): void };

/** The fields of a `Data`, on either side of the wire. */
export interface SyncedData {
  version: number;
  text?: string;
  list?: SyncedMap<string>;
  map?: SyncedMap<string>;
  json?: boolean;
}

const lastRead = new WeakMap<SyncedData, { version: number; value: Value }>();

/** A `Data` as plain data. It is the same object until the value changes. */
export function plainData(data: SyncedData): Value {
  const last = lastRead.get(data);
  if (last?.version === data.version) return last.value;
  const value = readData(data);
  lastRead.set(data, { version: data.version, value });
  return value;
}

/** A `Data` as new plain data. */
export function readData({ text = "", list, map, json }: SyncedData): Value {
  const entries: [string, Element][] = [];
  (list ?? map)?.forEach((item, key) => entries.push([key, json ? JSON.parse(item) : item]));
  if (list) return entries.sort(([a], [b]) => Number(a) - Number(b)).map(([, element]) => element);
  if (!map) return text;
  for (const entry of entries) entry[0] = entry[0].slice(KEY_PREFIX.length);
  // An object lists its whole-number keys first and in order, whatever is done here.
  return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}
