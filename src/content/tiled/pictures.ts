import { quote } from "../../fsm/internal.js";
import { type Color, FLIPS, type Frame, type TileArt } from "../../protocol/internal.js";
import { sliceGrid } from "../art/grid.js";
import type { Image, Images } from "../art/images.js";
import { findBeside } from "../source/paths.js";
import type { Sources } from "../source/sources.js";
import type { Properties, TiledMap } from "./format.js";
import type { FoundTile, Tileset } from "./tilesets.js";

/** A tile's three flips are its number's top bits. */
const FLIP_SHIFT = 29;

/** Tiled writes #AARRGGBB or #RRGGBB, sometimes with no #. */
export function readColor(text: string | undefined): Color | undefined {
  const digits = /^#?([\da-f]{6}|[\da-f]{8})$/i.exec(text ?? "")?.[1].padStart(8, "f");
  return digits ? ([2, 4, 6, 0].map((at) => parseInt(digits.slice(at, at + 2), 16) / 255) as Color) : undefined;
}

/** Whether the property `mark` is true. Undefined if there is no such property. */
export function isMarked(properties: Properties, mark: string): boolean | undefined {
  const found = properties.find(({ name }) => name.toLowerCase() === mark);
  return found && /^(true|yes|1)$/i.test(String(found.value));
}

/** The picture of each tile that a map shows. An image is only read, and so only served, once a tile needs it. */
export class Pictures {
  readonly tiles: TileArt[] = [];
  private readonly numbers = new Map<Tileset, Map<number, number>>();
  private readonly sheets = new Map<Tileset, Image | undefined>();

  constructor(
    private readonly map: TiledMap,
    private readonly images: Images,
    private readonly sources: Sources,
  ) {}

  /** A tile with the flips of `gid`, as the page takes it. 0 if it has no picture. */
  cellOf(tile: FoundTile | undefined, gid: number): number {
    if (!tile) return 0;
    const numbers = this.numbers.get(tile.set) ?? new Map<number, number>();
    this.numbers.set(tile.set, numbers);
    if (!numbers.has(tile.id)) numbers.set(tile.id, this.add(tile));
    const number = numbers.get(tile.id)!;
    return number && number * FLIPS + (gid >>> FLIP_SHIFT);
  }

  private add({ set, id, entry }: FoundTile): number {
    const own = isMarked(set.properties, "placeholder") ? undefined : this.partOf(set, id);
    if (!own) return 0;
    const frames = (entry?.animation ?? []).flatMap(({ tileid, duration: ms }) => {
      const part = this.partOf(set, tileid);
      return part && ms > 0 ? { ...part, ms } : [];
    });
    const fillsCell = set.tilerendersize === "grid";
    return this.tiles.push({
      frames: frames.length > 0 ? frames : [{ ...own, ms: 1 }],
      width: fillsCell ? this.map.tilewidth : own.width,
      height: fillsCell ? this.map.tileheight : own.height,
      offset: set.tileoffset ?? { x: 0, y: 0 },
      keepsShape: set.fillmode === "preserve-aspect-fit",
    });
  }

  private partOf(set: Tileset, id: number): Omit<Frame, "ms"> | undefined {
    const entry = set.byId.get(id);
    if (!set.image) {
      if (!entry?.image) {
        const lack = set.tiles.some(({ image }) => image) ? `no image for tile ${id}` : "no image file";
        const message = `The tileset ${quote(set.name)} has ${lack}, so the map is not drawn as in Tiled.`;
        return this.sources.warn(set.location(), message, "Give it one, or the property placeholder: true.");
      }
      const image = this.read(set, entry.image, ["tiles", set.tiles.indexOf(entry)]);
      if (!image) return undefined;
      const { x, y, width, height } = entry;
      return { image: image.index, x, y, width: width || image.width, height: height || image.height };
    }
    if (!this.sheets.has(set)) this.sheets.set(set, this.read(set, set.image, []));
    const image = this.sheets.get(set);
    if (!image) return undefined;
    const { count, cell } = sliceGrid(image, { ...set, width: set.tilewidth, height: set.tileheight });
    if (id >= 0 && id < count) return cell(id);
    const message = `The map uses tile ${id} of ${quote(set.name)}, but its image holds only ${count}.`;
    return this.sources.warn(set.location(["image"]), message, "Open the map in Tiled, and replace that tile.");
  }

  /** Only warns, since a game is played without its map's images. */
  private read(set: Tileset, image: string, path: PropertyKey[]): Image | undefined {
    const location = set.location([...path, "image"]);
    return this.images.add(findBeside(location.file, image), location, "warning", readColor(set.transparentcolor));
  }
}
