import { parse } from "node:path";
import { isRaw, type Raw } from "../../fsm/internal.js";

/** One of a game's maps, as the room file has it. A game with no world has one too. */
export interface MapEntry {
  name: string;
  /** Its own settings, over the room file's. */
  settings: Raw;
  /** The keys that lead to a setting in the room file. */
  pathOf(key: string): string[];
}

/** In the order written. They are taken from the file unchecked, as its kinds are. */
export function mapEntries(raw: Raw): MapEntry[] {
  if (!isRaw(raw.maps)) {
    const name = typeof raw.map === "string" ? parse(raw.map).name : "main";
    return [{ name, settings: raw, pathOf: (key) => [key] }];
  }
  return Object.entries(raw.maps).map(([name, written]) => {
    const own: Raw = isRaw(written) ? written : { map: written };
    const { match, solid } = raw;
    const pathOf = (key: string) => (key in own || !(key in raw) ? ["maps", name, key] : [key]);
    return { name, settings: { match, solid, ...own }, pathOf };
  });
}

/** The names of the module's functions that make maps. */
export function generatorsOf(raw: Raw): string[] {
  return mapEntries(raw).flatMap(({ settings: { generate } }) => (typeof generate === "string" ? generate : []));
}
