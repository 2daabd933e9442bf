import { beside } from "../machines.js";
import type { Sources } from "../sources.js";
import { TiledFile } from "./file.js";
import * as format from "./format.js";

/** The top four bits of a tile's number say how it is flipped and turned. */
const ID_BITS = 0x0fffffff;

/** Finds what the tilesets say of a tile, by its number in the map. */
export class Tilesets {
  private readonly sets: (format.Tileset & { byId: Map<number, format.Tileset["tiles"][number]> })[];

  constructor(listed: format.Tileset[], from: TiledFile, sources: Sources) {
    this.sets = listed
      .flatMap((entry, index) => {
        const file =
          entry.source && TiledFile.read(beside(from.file, entry.source), sources, from.placeOf(["tilesets", index]));
        const set = entry.source ? file && file.parse(format.tileset) : entry;
        return set
          ? [{ ...set, firstgid: entry.firstgid, byId: new Map(set.tiles.map((tile) => [tile.id, tile])) }]
          : [];
      })
      .sort((a, b) => b.firstgid - a.firstgid);
  }

  static isEmpty(gid: number): boolean {
    return (gid & ID_BITS) === 0;
  }

  find(gid: number) {
    const set = this.sets.find(({ firstgid }) => firstgid <= (gid & ID_BITS));
    return { tile: set?.byId.get((gid & ID_BITS) - set.firstgid), alignment: set?.objectalignment };
  }
}
