import { Mistake, quote } from "../../fsm/internal.js";
import type { TileMap } from "../../world/internal.js";
import type { Place, Sources } from "../sources.js";
import { TiledFile } from "./file.js";
import { type MapSpawn, readSpawns } from "./objects.js";
import { type PlacedLayer, TileCollector } from "./tiles.js";
import { Tilesets } from "./tilesets.js";
import * as format from "./format.js";

const MOST_GROUP_DEPTH = 32;

/** Without `kinds`, only the tiles are read. */
export function readMap(
  path: string,
  kinds: string[] | undefined,
  sources: Sources,
  namedAt?: Place,
): { tiles: TileMap; spawns: MapSpawn[] } | undefined {
  const file = TiledFile.read(path, sources, namedAt);
  const map = file?.parse(format.map);
  if (!file || !map) return undefined;
  if (map.orientation !== "orthogonal") {
    return sources.error(
      file.placeOf(["orientation"]),
      `${quote(map.orientation)} maps are not supported.`,
      "Make it orthogonal.",
    );
  }
  const attempt = <T>(at: PropertyKey[], read: () => T) => {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof Mistake)) throw error;
      return sources.error(file.placeOf(at), error.message, error.remedy);
    }
  };

  const tilesets = new Tilesets(map.tilesets, file, sources);
  const layers =
    attempt([], () => flatten(map.layers, { path: [], x: 0, y: 0, solid: undefined, platform: undefined }, file)) ?? [];
  // Once a map marks some layers as solid, the unmarked ones are scenery.
  const solidByDefault = !layers.some(({ solid }) => solid);
  const collector = new TileCollector(map, tilesets);
  for (const placed of layers) {
    const blocks = placed.platform || (placed.solid ?? solidByDefault);
    if (placed.layer.type === "tilelayer" && blocks) attempt(placed.path, () => collector.add(placed));
  }
  const result = attempt([], () => collector.finish());
  if (!result) return undefined;
  const shifted = layers.map((placed) => ({ ...placed, x: placed.x + result.shiftX, y: placed.y + result.shiftY }));
  return { tiles: result.tiles, spawns: kinds ? readSpawns(shifted, kinds, file, tilesets, sources) : [] };
}

function flatten(layers: unknown[], group: Omit<PlacedLayer, "layer">, file: TiledFile): PlacedLayer[] {
  if (group.path.length > 2 * MOST_GROUP_DEPTH)
    throw new Mistake(`Groups nest deeper than ${MOST_GROUP_DEPTH}.`, "Flatten them.");
  return layers.flatMap((written, index) => {
    const path = [...group.path, "layers", index];
    const layer = file.parse(format.layer, written, path);
    if (!layer) return [];
    const placed = {
      layer,
      path,
      x: group.x + layer.offsetx,
      y: group.y + layer.offsety,
      solid: format.flag(layer.properties, "solid") ?? group.solid,
      platform: format.flag(layer.properties, "platform") ?? group.platform,
    };
    return layer.type === "group" ? flatten(layer.layers, placed, file) : [placed];
  });
}
