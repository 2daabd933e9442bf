import { Mistake, quote } from "../../fsm/internal.js";
import { type Box, Tile, type TileMap } from "../../world/internal.js";
import { decode } from "./decode.js";
import type { TiledMap } from "./format.js";
import type { PlacedLayer } from "./layers.js";
import { Tilesets } from "./tilesets.js";

const MAX_TILES = 1_000_000;
const MAX_TILES_IN_ALL_LAYERS = 16_000_000;
const EMPTY_BOX = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };

/** Merges the blocking tiles of all layers and rectangles into one grid. In an infinite map they may lie anywhere. */
export class TileCollector {
  /** Their boxes are in tiles, and so is `drawn`, the box around every tile that blocks. */
  private readonly patches: { box: Box; tiles: Uint8Array }[] = [];
  private readonly drawn = { ...EMPTY_BOX };
  private read = 0;

  constructor(private readonly map: TiledMap) {}

  get isEmpty(): boolean {
    return this.patches.length === 0;
  }

  /** `kindOf` is asked once for each tile of a tileset that the layer has. */
  addLayer({ layer, x, y }: PlacedLayer, kindOf: (id: number) => Tile): void {
    const [column, row] = [layer.x + x / this.map.tilewidth, layer.y + y / this.map.tileheight];
    const kinds = new Map<number, Tile>([[0, Tile.Empty]]);
    for (const chunk of layer.chunks ?? [{ ...layer, x: 0, y: 0, data: layer.data ?? [] }]) {
      this.count(chunk.width * chunk.height);
      const gids = decode(chunk, layer);
      const tiles = new Uint8Array(gids.length).map((_, i) => {
        const id = Tilesets.idOf(gids[i]);
        if (!kinds.has(id)) kinds.set(id, kindOf(id));
        return kinds.get(id)!;
      });
      if (!tiles.some(Boolean)) continue;
      if (!Number.isInteger(column) || !Number.isInteger(row)) {
        const remedy = "Offset it by whole tiles, or give it the property solid: false.";
        throw new Mistake(`The layer ${quote(layer.name)} is offset by ${x}, ${y}, which is part of a tile.`, remedy);
      }
      const [left, top] = [chunk.x + column, chunk.y + row];
      this.add({ left, top, right: left + chunk.width, bottom: top + chunk.height }, tiles);
    }
  }

  /** Each side goes to the nearest line of the grid, but a thin rectangle still gets one tile. */
  addRectangle(pixels: Box, kind: Tile): void {
    const { tilewidth, tileheight } = this.map;
    const middle = Math.floor((pixels.left + pixels.right) / 2 / tilewidth);
    const left = Math.min(middle, Math.round(pixels.left / tilewidth));
    const right = Math.max(middle + 1, Math.round(pixels.right / tilewidth));
    // A thin rectangle grows downward, since entities stand on its top.
    const top = Math.round(pixels.top / tileheight);
    const box = { left, top, right, bottom: Math.max(top + 1, Math.round(pixels.bottom / tileheight)) };
    this.count(area(box));
    this.add(box, new Uint8Array(area(box)).fill(kind));
  }

  /** The grid, and where its top left corner is in Tiled's coordinates. */
  finish(): { tiles: TileMap; origin: { x: number; y: number } } {
    const bounds = this.bounds();
    if (area(bounds) > MAX_TILES) throw tooLarge();
    const { left, top, right, bottom } = bounds;
    const { tilewidth: tileWidth, tileheight: tileHeight } = this.map;
    const [columns, rows] = [right - left, bottom - top];
    const cells = new Uint8Array(columns * rows);
    for (const { box, tiles } of this.patches) {
      const width = box.right - box.left;
      tiles.forEach((tile, i) => {
        const at = (box.top - top + Math.floor(i / width)) * columns + box.left - left + (i % width);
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
      origin: { x: left * tileWidth, y: top * tileHeight },
    };
  }

  /** The map's own size and all that blocks; or only its chunks, for an infinite map that is drawn far from 0, 0. */
  private bounds(): Box {
    const { width, height, infinite } = this.map;
    const whole = union(this.drawn, { left: 0, top: 0, right: Math.max(1, width), bottom: Math.max(1, height) });
    if (!infinite || area(whole) <= MAX_TILES || this.isEmpty) return whole;
    return this.patches.map(({ box }) => box).reduce(union);
  }

  private add(box: Box, tiles: Uint8Array): void {
    const { drawn } = this;
    const width = box.right - box.left;
    tiles.forEach((tile, i) => {
      if (tile === Tile.Empty) return;
      const [column, row] = [box.left + (i % width), box.top + Math.floor(i / width)];
      drawn.left = Math.min(drawn.left, column);
      drawn.right = Math.max(drawn.right, column + 1);
      drawn.top = Math.min(drawn.top, row);
      drawn.bottom = Math.max(drawn.bottom, row + 1);
    });
    this.patches.push({ box, tiles });
  }

  private count(tiles: number): void {
    this.read += tiles;
    if (!(this.read <= MAX_TILES_IN_ALL_LAYERS)) throw tooLarge();
  }
}

function area({ left, top, right, bottom }: Box): number {
  return (right - left) * (bottom - top);
}

function union(a: Box, b: Box): Box {
  return {
    left: Math.min(a.left, b.left),
    top: Math.min(a.top, b.top),
    right: Math.max(a.right, b.right),
    bottom: Math.max(a.bottom, b.bottom),
  };
}

function tooLarge(): Mistake {
  return new Mistake(
    `The map is larger than ${MAX_TILES} tiles, or ${MAX_TILES_IN_ALL_LAYERS} over all layers.`,
    "Make it smaller.",
  );
}
