import { Mistake, quote, suggest } from "../../fsm/internal.js";
import type { MapArt } from "../../protocol/internal.js";
import { Tile, type TileMap } from "../../world/internal.js";
import { Images } from "../art/images.js";
import type { SourceLocation, Sources } from "../source/sources.js";
import { readMapArt } from "./art.js";
import { ExportedFile } from "./file.js";
import * as format from "./format.js";
import { type PlacedLayer, readLayers } from "./layers.js";
import { readObjects, type MapShape } from "./objects.js";
import { Project } from "./project.js";
import { Solidity } from "./solid.js";
import { isForSpawning, type MapSpawn, readSpawns, warnOfIgnored } from "./spawns.js";
import { TileCollector } from "./tiles.js";
import { Tilesets } from "./tilesets.js";
import { MapWarnings } from "./warnings.js";

/** What the room file says of its map. */
export interface MapSettings {
  kinds: string[];
  /** Whether it is seen from above. */
  isTop?: boolean;
  solid?: { name: string; location: SourceLocation }[];
  /** The names that machines give as places. */
  usedNames?: Set<string>;
  /** Takes the images that the map shows. */
  images?: Images;
}

export interface GameMap {
  tiles: TileMap;
  /** Where the top left corner of `tiles` is in Tiled's coordinates, which spawns and objects are in. */
  origin: { x: number; y: number };
  spawns: MapSpawn[];
  objects: MapShape[];
  /** The named objects that are no spawns. */
  places: MapShape[];
  art?: MapArt;
}

/** Without `settings`, the map has no spawns. */
export function readMap(
  path: string,
  settings: MapSettings | undefined,
  sources: Sources,
  namedAt?: SourceLocation,
): GameMap | undefined {
  const file = ExportedFile.read(path, sources, namedAt);
  return file && mapFrom(file, settings, sources);
}

export function mapFrom(file: ExportedFile, settings: MapSettings | undefined, sources: Sources): GameMap | undefined {
  const map = file.parse(format.map);
  if (!map) return undefined;
  if (map.orientation !== "orthogonal") {
    return sources.error(
      file.locationOf(["orientation"]),
      `${quote(map.orientation)} maps are not supported.`,
      "Make it orthogonal.",
    );
  }
  const { kinds = [], isTop = false, solid, usedNames, images = new Images(sources) } = settings ?? {};
  const project = new Project({ file: file.file }, sources);
  const tilesets = new Tilesets(map.tilesets, file, project, sources);
  const sets = [...new Set(tilesets.sets)].filter((set) => set !== undefined);
  const allLayers = readLayers(map.layers, file, project, sources);
  // An image layer is only drawn, so its marks have no say in what blocks.
  const layers = allLayers.filter(({ layer }) => layer.type !== "imagelayer");
  const objects = readObjects(layers, file, tilesets, sources);
  const spawns = readSpawns(objects, kinds, isTop, sources);
  if (solid && !checkNames(solid, layers, sources)) return undefined;

  const others = objects.filter((shape) => !isForSpawning(shape, kinds));
  const named = solid?.map(({ name }) => name);
  const solidity = new Solidity(named, { layers, tiles: sets.flatMap(({ tiles }) => tiles), objects: others }, isTop);
  const warnings = new MapWarnings(map, solidity, sources);
  const collector = new TileCollector(map);
  const blocking = new Set<PlacedLayer>();
  let location = () => file.locationOf([]);
  try {
    for (const placed of layers.filter((placed) => placed.layer.type === "tilelayer" && solidity.mayBlock(placed))) {
      location = placed.location;
      collector.addLayer(placed, (id) => {
        const tile = tilesets.find(id);
        const kind = solidity.ofTile(tile?.entry, placed);
        if (kind === Tile.Empty) return kind;
        blocking.add(placed);
        if (tile) warnings.ofTile(tile);
        return kind;
      });
    }
    const marked = others.filter((shape) => solidity.ofObject(shape) !== Tile.Empty);
    for (const shape of marked.filter(({ form }) => form === "rectangle")) {
      location = shape.location;
      collector.addRectangle(shape.box, solidity.ofObject(shape));
    }
    location = () => file.locationOf([]);
    warnings.ofOddShapes(marked.filter(({ form }) => form === "line" || form === "other"));
    // An empty list says that the field is meant to be open.
    const isOpenField = isTop && solid?.length === 0;
    if (!isOpenField) warnings.ofLayers(layers, [...blocking], collector.isEmpty, location);
    const ignored = others.filter((shape) => solidity.ofObject(shape) === Tile.Empty && !usedNames?.has(shape.name));
    if (settings) warnOfIgnored(ignored, kinds, sources);
    const places = objects.filter(({ name, className }) => name && !kinds.includes(className ?? name));
    const grid = collector.finish();
    const art = readMapArt({ ...grid, map, tilesets, layers: allLayers, scenery: others }, images, sources);
    return { ...grid, spawns, objects, places, art };
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    return sources.error(location(), error.message, error.remedy);
  }
}

function checkNames(solid: NonNullable<MapSettings["solid"]>, layers: PlacedLayer[], sources: Sources): boolean {
  const known = new Set(layers.map(({ layer }) => layer.name));
  const unknown = solid.filter(({ name }) => !known.has(name));
  for (const { name, location } of unknown) {
    sources.error(location, `The map has no tile layer, object layer or group ${quote(name)}.`, suggest(name, known));
  }
  return unknown.length === 0;
}
