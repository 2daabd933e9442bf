import { findBeside } from "../source/paths.js";
import type { SourceLocation, Sources } from "../source/sources.js";
import { ExportedFile } from "./file.js";
import * as format from "./format.js";
import type { Project } from "./project.js";
import { countUpTo } from "./search.js";

/** The top four bits of a tile's number say how it is flipped and turned. */
const ID_BITS = 0x0fffffff;

/** `properties` includes the defaults of the tile's class, and `ownProperties` does not. */
type TileEntry = format.TileEntry & { ownProperties: format.Properties };

export interface Tileset extends format.Tileset {
  byId: Map<number, TileEntry>;
  location: (inner?: PropertyKey[]) => SourceLocation;
}

/** A tile of a tileset. Only a tile that the tileset says something of has an `entry`. */
export interface FoundTile {
  set: Tileset;
  /** Within its tileset. */
  id: number;
  entry: TileEntry | undefined;
  width: number;
  height: number;
}

/** Finds what the tilesets say of a tile, by its number in the map. */
export class Tilesets {
  readonly sets: (Tileset | undefined)[];
  private readonly firstGids: number[];

  /** `files` holds the external tilesets that have been read, which a map and its templates share. */
  constructor(
    listed: format.Tileset[],
    from: ExportedFile,
    readonly project: Project,
    sources: Sources,
    readonly files = new Map<string, Tileset | undefined>(),
  ) {
    const entries = listed.map((entry, index) => {
      const { firstgid, source } = entry;
      const location: Tileset["location"] = (inner = []) => from.locationOf(["tilesets", index, ...inner]);
      if (!source) return { firstgid, set: indexed(entry, project, location) };
      const path = findBeside(from.file, source);
      if (!files.has(path)) files.set(path, readTileset(path, project, sources, location()));
      return { firstgid, set: files.get(path) };
    });
    // An empty tileset has the same first number as the next. The sort is stable, so the later is found, as in Tiled.
    entries.sort((a, b) => a.firstgid - b.firstgid);
    this.sets = entries.map(({ set }) => set);
    this.firstGids = entries.map(({ firstgid }) => firstgid);
  }

  static idOf(gid: number): number {
    return gid & ID_BITS;
  }

  find(gid: number): FoundTile | undefined {
    const id = Tilesets.idOf(gid);
    const index = countUpTo(this.firstGids, id) - 1;
    const set = this.sets[index];
    if (!set) return undefined;
    const entry = set.byId.get(id - this.firstGids[index]);
    return {
      set,
      id: id - this.firstGids[index],
      entry,
      width: entry?.width || entry?.imagewidth || set.tilewidth,
      height: entry?.height || entry?.imageheight || set.tileheight,
    };
  }
}

function readTileset(path: string, project: Project, sources: Sources, namedAt: SourceLocation): Tileset | undefined {
  const file = ExportedFile.read(path, sources, namedAt);
  const set = file?.parse(format.tileset);
  return file && set && indexed(set, project, (inner = []) => file.locationOf(inner));
}

function indexed(set: format.Tileset, project: Project, location: Tileset["location"]): Tileset {
  const tiles = set.tiles.map((tile) => ({
    ...tile,
    ownProperties: tile.properties,
    properties: project.withDefaults("tile", format.classOf(tile), tile.properties),
  }));
  const properties = project.withDefaults("tileset", set.class, set.properties);
  return { ...set, properties, tiles, location, byId: new Map(tiles.map((tile) => [tile.id, tile])) };
}
