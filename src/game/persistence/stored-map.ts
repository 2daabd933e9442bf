import { createHash } from "node:crypto";
import { constants, gunzipSync, gzipSync } from "node:zlib";
import type { TileMap } from "../../world/internal.js";

/** A map as a kept room stores it: once, in the part `map`. Each snapshot has only its hash. */
export interface StoredMap {
  /** The SHA-256 of its JSON. */
  hash: string;
  /** Its JSON, gzipped. */
  bytes: Uint8Array;
}

export const MAP_PART = "map";

/** All rooms of a game share one map, so it is encoded once. */
const encoded = new WeakMap<TileMap, StoredMap>();
/** Rooms from before an edit of the map are restored together, and share their map too. */
let lastDecoded: WeakRef<TileMap> | undefined;

export function encodeMap(map: TileMap): StoredMap {
  if (!encoded.has(map)) {
    const json = JSON.stringify(map);
    encoded.set(map, { hash: hashOf(json), bytes: gzipSync(json, { level: constants.Z_BEST_SPEED }) });
  }
  return encoded.get(map)!;
}

/** The map with this hash, which is mostly the game's own. Undefined if it had to be read, and is damaged. */
export async function findMap(hash: string, own: TileMap, read: () => Promise<Buffer>): Promise<TileMap | undefined> {
  const known = () => [own, lastDecoded?.deref()].find((map) => map && encodeMap(map).hash === hash);
  if (known()) return known();
  const bytes = await read();
  return known() ?? decodeMap(hash, bytes);
}

function decodeMap(hash: string, bytes: Buffer): TileMap | undefined {
  let json: string;
  try {
    json = gunzipSync(bytes).toString();
  } catch {
    return undefined;
  }
  if (hashOf(json) !== hash) return undefined;
  const map: TileMap = JSON.parse(json);
  encoded.set(map, { hash, bytes });
  lastDecoded = new WeakRef(map);
  return map;
}

function hashOf(json: string): string {
  return createHash("sha256").update(json).digest("base64url");
}
