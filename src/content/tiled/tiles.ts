import { unzipSync } from "node:zlib";
import { Mistake, quote } from "../../fsm/internal.js";
import { Tile, type TileMap } from "../../world/internal.js";
import { type Chunk, classOf, flag, type Layer } from "./format.js";
import { Tilesets } from "./tilesets.js";

const MOST_TILES = 1_000_000;
const MOST_TILES_IN_ALL_LAYERS = 16_000_000;

/** A layer with what it inherits from its groups. */
export interface PlacedLayer {
  layer: Layer;
  path: PropertyKey[];
  x: number;
  y: number;
  solid: boolean | undefined;
  platform: boolean | undefined;
}

/** Collects the tiles that block, from any number of layers, wherever an infinite map has them. */
export class TileCollector {
  private readonly patches: { column: number; row: number; width: number; tiles: Uint8Array }[] = [];
  private readonly kinds = new Map<number, Tile>();
  private readonly bounds;
  private read = 0;

  constructor(
    private readonly map: { width: number; height: number; tilewidth: number; tileheight: number },
    private readonly tilesets: Tilesets,
  ) {
    this.bounds = { left: 0, top: 0, right: Math.max(1, map.width), bottom: Math.max(1, map.height) };
  }

  add({ layer, x, y, platform }: PlacedLayer): void {
    const [offsetColumn, offsetRow] = [x / this.map.tilewidth, y / this.map.tileheight];
    if (!Number.isInteger(offsetColumn) || !Number.isInteger(offsetRow)) {
      const remedy = "Offset it by whole tiles, or give it the property solid: false.";
      throw new Mistake(`The layer ${quote(layer.name)} is offset by ${x}, ${y}, which is part of a tile.`, remedy);
    }
    const { bounds } = this;
    for (const chunk of layer.chunks ?? [{ ...layer, x: 0, y: 0, data: layer.data ?? [] }]) {
      this.read += chunk.width * chunk.height;
      if (this.read > MOST_TILES_IN_ALL_LAYERS) throw tooLarge();
      const patch = { column: chunk.x + offsetColumn, row: chunk.y + offsetRow, width: chunk.width };
      const gids = decode(chunk, layer);
      const tiles = new Uint8Array(gids.length);
      gids.forEach((gid, i) => {
        const tile = Tilesets.isEmpty(gid) ? Tile.Empty : this.kindOf(gid);
        if (tile === Tile.Empty) return;
        tiles[i] = platform ? Tile.Platform : tile;
        const [column, row] = [patch.column + (i % chunk.width), patch.row + Math.floor(i / chunk.width)];
        bounds.left = Math.min(bounds.left, column);
        bounds.right = Math.max(bounds.right, column + 1);
        bounds.top = Math.min(bounds.top, row);
        bounds.bottom = Math.max(bounds.bottom, row + 1);
      });
      this.patches.push({ ...patch, tiles });
    }
  }

  /** The tiles, moved so that none is left of or above 0, 0; and by how many pixels they were moved. */
  finish(): { tiles: TileMap; shiftX: number; shiftY: number } {
    const { left, top, right, bottom } = this.bounds;
    const { tilewidth: tileWidth, tileheight: tileHeight } = this.map;
    const [columns, rows] = [right - left, bottom - top];
    if (columns * rows > MOST_TILES) throw tooLarge();
    const cells = new Uint8Array(columns * rows);
    for (const { column, row, width, tiles } of this.patches) {
      tiles.forEach((tile, i) => {
        const at = (row - top + Math.floor(i / width)) * columns + column - left + (i % width);
        if (tile !== Tile.Empty && cells[at] !== Tile.Solid) cells[at] = tile;
      });
    }
    const runs: number[] = [];
    for (const cell of cells) {
      if (runs.at(-2) === cell) runs[runs.length - 1]++;
      else runs.push(cell, 1);
    }
    return {
      tiles: { columns, rows, tileWidth, tileHeight, runs },
      shiftX: -left * tileWidth,
      shiftY: -top * tileHeight,
    };
  }

  private kindOf(gid: number): Tile {
    let kind = this.kinds.get(gid);
    if (kind === undefined) {
      const { tile } = this.tilesets.find(gid);
      const isPlatform = classOf(tile) === "platform" || flag(tile?.properties ?? [], "platform");
      kind = isPlatform ? Tile.Platform : flag(tile?.properties ?? [], "solid") === false ? Tile.Empty : Tile.Solid;
      this.kinds.set(gid, kind);
    }
    return kind;
  }
}

function tooLarge(): Mistake {
  return new Mistake(
    `The map is larger than ${MOST_TILES} tiles, or ${MOST_TILES_IN_ALL_LAYERS} over all layers.`,
    "Make it smaller.",
  );
}

function decode({ data, width, height }: Chunk, { name, compression }: Layer): Uint32Array {
  const count = width * height;
  const broken = (why: string) =>
    new Mistake(`The layer ${quote(name)} ${why}.`, "Open the map in Tiled and save it again.");
  if (typeof data !== "string") {
    if (data.length !== count) throw broken(`has ${data.length} tiles where its size says ${count}`);
    if (!data.every(Number.isInteger)) throw broken("has a tile that is not a whole number");
    return Uint32Array.from(data as number[]);
  }
  if (compression && compression !== "zlib" && compression !== "gzip") {
    const remedy = "In Map Properties, set Tile Layer Format to CSV, or to Base64 with zlib or gzip.";
    throw new Mistake(
      `The layer ${quote(name)} is compressed with ${quote(compression)}, which is not supported.`,
      remedy,
    );
  }
  let bytes: Buffer = Buffer.from(data, "base64");
  try {
    if (compression) bytes = unzipSync(bytes, { maxOutputLength: count * 4 + 1 });
  } catch (error) {
    throw broken(`cannot be unpacked (${(error as Error).message})`);
  }
  if (bytes.length !== count * 4) throw broken(`has ${bytes.length / 4} tiles where its size says ${count}`);
  return new Uint32Array(count).map((_, i) => bytes.readUInt32LE(i * 4));
}
