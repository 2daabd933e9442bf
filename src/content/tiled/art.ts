import { Mistake } from "../../fsm/internal.js";
import { type ArtLayer, type Color, type LayerContent, type MapArt, wallsOf } from "../../protocol/internal.js";
import type { TileMap } from "../../world/internal.js";
import type { Images } from "../art/images.js";
import { findBeside } from "../source/paths.js";
import type { Sources } from "../source/sources.js";
import { decode } from "./decode.js";
import type { TiledMap } from "./format.js";
import type { PlacedLayer } from "./layers.js";
import type { MapShape } from "./objects.js";
import { isMarked, Pictures, readColor } from "./pictures.js";
import type { Tilesets } from "./tilesets.js";

const MAX_CELLS = 16_000_000;

type Style = Pick<ArtLayer, "parallaxX" | "parallaxY" | "opacity" | "tint" | "isForeground">;

const PLAIN: Style = { parallaxX: 1, parallaxY: 1, opacity: 1, tint: [1, 1, 1, 1], isForeground: false };

/** A map that has been read for its rules. `scenery` is the objects that spawn nothing. */
export interface MapForArt {
  map: TiledMap;
  tilesets: Tilesets;
  layers: PlacedLayer[];
  scenery: MapShape[];
  tiles: TileMap;
  origin: { x: number; y: number };
}

/** What Tiled shows of a map, if it has any picture. Problems with pictures are only warnings. */
export function readMapArt(read: MapForArt, images: Images, sources: Sources): MapArt | undefined {
  const { map, origin } = read;
  const contents = new LayerContents(read, images, sources);
  // XML's layers are parsed by type, so sort them by their offset in the text. JSON's are already in order.
  const shown = read.layers.filter(isShown).sort((a, b) => a.layer.offset - b.layer.offset);
  const layers: ArtLayer[] = [];
  for (const placed of shown) {
    const hadGaps = contents.hasGaps;
    const content = contents.of(placed);
    if (content) layers.push({ ...content, ...styleOf(placed), x: placed.x - origin.x, y: placed.y - origin.y });
    if (contents.hasGaps && !hadGaps)
      layers.splice(content ? -1 : layers.length, 0, { type: "walls", ...PLAIN, x: 0, y: 0 });
  }
  if (layers.every(({ type }) => type === "walls")) return undefined;
  return {
    walls: wallsOf(read.tiles),
    background: readColor(map.backgroundcolor),
    parallaxOrigin: { x: map.parallaxoriginx - origin.x, y: map.parallaxoriginy - origin.y },
    order: map.renderorder ?? "right-down",
    tiles: contents.pictures.tiles,
    layers,
  };
}

function isShown({ layer, group }: PlacedLayer): boolean {
  return layer.visible !== false && layer.opacity > 0 && (!group || isShown(group));
}

function styleOf({ layer, group }: PlacedLayer): Style {
  const outer = group ? styleOf(group) : PLAIN;
  return {
    parallaxX: outer.parallaxX * layer.parallaxx,
    parallaxY: outer.parallaxY * layer.parallaxy,
    opacity: outer.opacity * Math.min(1, layer.opacity),
    tint: (readColor(layer.tintcolor) ?? PLAIN.tint).map((part, index) => part * outer.tint[index]) as Color,
    isForeground: isMarked(layer.properties, "foreground") ?? outer.isForeground,
  };
}

class LayerContents {
  readonly pictures: Pictures;
  /** Whether a tile layer so far has a tile with no picture. */
  hasGaps = false;
  private cells = 0;

  constructor(
    private readonly read: MapForArt,
    private readonly images: Images,
    private readonly sources: Sources,
  ) {
    this.pictures = new Pictures(read.map, images, sources);
  }

  /** Undefined if there is nothing to draw. */
  of(placed: PlacedLayer): LayerContent | undefined {
    const { type } = placed.layer;
    if (type === "imagelayer") return this.imageOf(placed);
    if (type === "objectgroup") return this.objectsOf(placed);
    try {
      return type === "tilelayer" ? this.tilesOf(placed) : undefined;
    } catch (error) {
      if (!(error instanceof Mistake)) throw error;
      return this.sources.warn(placed.location(), `${error.message} It is not drawn.`, error.remedy);
    }
  }

  private imageOf({ layer, location }: PlacedLayer): LayerContent | undefined {
    if (!layer.image) return undefined;
    const at = location(["image"]);
    const image = this.images.add(findBeside(at.file, layer.image), at, "warning", readColor(layer.transparentcolor));
    return image && { type: "image", image: image.index, repeatX: !!layer.repeatx, repeatY: !!layer.repeaty };
  }

  private objectsOf(placed: PlacedLayer): LayerContent | undefined {
    const shapes = this.read.scenery.filter(({ layer, picture }) => layer === placed && picture);
    const objects = shapes
      .map(({ picture }) => picture!)
      .sort((a, b) => (placed.layer.draworder === "index" ? 0 : a.at.y - b.at.y) || a.index - b.index)
      .map(({ tile, gid, at, box, degrees }) => ({ cell: this.pictures.cellOf(tile, gid), at, box, degrees }))
      .filter(({ cell }) => cell > 0);
    return objects.length > 0 ? { type: "objects", objects } : undefined;
  }

  private tilesOf({ layer }: PlacedLayer): LayerContent | undefined {
    const cells = new Map([[0, 0]]);
    const chunks = layer.chunks ?? [{ ...layer, x: 0, y: 0, data: layer.data ?? [] }];
    const patches = chunks.flatMap((chunk) => {
      const { x, y, width, height } = chunk;
      this.cells += width * height;
      if (this.cells > MAX_CELLS)
        throw new Mistake(`With this layer the map shows more than ${MAX_CELLS} tiles.`, "Hide or remove some.");
      const runs: number[] = [];
      for (const gid of decode(chunk, layer)) {
        if (!cells.has(gid)) cells.set(gid, this.pictures.cellOf(this.read.tilesets.find(gid), gid));
        const cell = cells.get(gid)!;
        if (gid !== 0 && cell === 0) this.hasGaps = true;
        if (runs[runs.length - 2] === cell) runs[runs.length - 1]++;
        else runs.push(cell, 1);
      }
      return runs.length > 2 || runs[0] > 0 ? { x: x + layer.x, y: y + layer.y, width, height, runs } : [];
    });
    return patches.length > 0 ? { type: "tiles", patches } : undefined;
  }
}
