/* Warnings for where the game's world will differ from what the map's author sees in Tiled. */

import { quote } from "../../fsm/internal.js";
import type { SourceLocation, Sources } from "../source/sources.js";
import type { TiledMap } from "./format.js";
import type { PlacedLayer } from "./layers.js";
import type { MapShape } from "./objects.js";
import type { Solidity } from "./solid.js";
import type { FoundTile, Tileset } from "./tilesets.js";

const MAX_NAMES = 8;
const LIKELY_SOLID = [/colli|solid/i, /(?<!back|fore)ground|wall|floor|terrain|platform/i, /^(?!back|fore|bg|sky)/i];
const LIKELY_WALLS = [LIKELY_SOLID[0], /wall|obstacle|block/i, /^(?!.*(ground|floor|grass|terrain))/i];

export class MapWarnings {
  private readonly said = new Map<Tileset, Set<string>>();

  constructor(
    private readonly map: TiledMap,
    private readonly solidity: Solidity,
    private readonly sources: Sources,
  ) {}

  /** For a tile that blocks. Each warning is given once for a tileset. */
  ofTile({ set, entry, width, height }: FoundTile): void {
    const { tilewidth, tileheight } = this.map;
    const warn = (topic: string, what: string, remedy: string) => {
      const said = this.said.get(set) ?? new Set();
      if (!said.has(topic)) this.sources.warn(set.location(), `The tileset ${quote(set.name)} has ${what}.`, remedy);
      this.said.set(set, said.add(topic));
    };
    const remedy = `Where that matters, draw what blocks in a layer of its own, and ${listing("it")}.`;
    if (width > 0 && set.tilerendersize !== "grid" && (width !== tilewidth || height !== tileheight)) {
      warn("size", `tiles of ${width} by ${height}, but each blocks one cell of ${tilewidth} by ${tileheight}`, remedy);
    }
    if (set.tileoffset?.x || set.tileoffset?.y) {
      warn("offset", "a drawing offset, but its tiles block the cells that they are in", remedy);
    }
    const shapes = entry?.objectgroup?.objects ?? [];
    const isWhole = shapes.some((s) => !s.x && !s.y && s.width === width && s.height === height && !s.ellipse);
    if (shapes.length > 0 && (!isWhole || this.solidity.isAssumed)) {
      warn("shapes", `collision shapes, as on tile ${entry!.id}, which are not read: whole tiles block`, remedy);
    }
  }

  /** For objects that are marked to block, but are no rectangles. */
  ofOddShapes(shapes: MapShape[]): void {
    if (shapes.length === 0) return;
    const [{ id, layer, location }] = shapes;
    const others = shapes.length > 1 ? `, and nor do ${shapes.length - 1} more` : "";
    this.sources.warn(
      location(),
      `Object ${id} in ${quote(layer.layer.name)} is a polygon, a line, an ellipse or at a slant, so it does not block${others}.`,
      "Use upright rectangles or tiles.",
    );
  }

  /** `blocking` are the tile layers with a tile that blocks. */
  ofLayers(layers: PlacedLayer[], blocking: PlacedLayer[], isEmpty: boolean, location: () => SourceLocation): void {
    const { solidity, sources } = this;
    for (const placed of blocking.filter(hasParallax)) {
      const message = `The layer ${quote(placed.layer.name)} has a parallax factor, but blocks as if it had none.`;
      sources.warn(placed.location(), message, `If it is scenery, ${listing("the other layers")}.`);
    }
    const patterns = solidity.isTop ? LIKELY_WALLS : LIKELY_SOLID;
    // Objects are more often spawns than walls, so their layer is suggested only for its name.
    const isNamedSolid = (name: string) => patterns[0].test(name) || patterns[1].test(name);
    const usable = layers.filter(
      ({ layer }) => layer.type === "tilelayer" || (layer.objects.length > 0 && isNamedSolid(layer.name)),
    );
    const likely = patterns.flatMap((pattern) => usable.filter(({ layer }) => pattern.test(layer.name)));
    const remedy = (among: PlacedLayer[]) => {
      const example = likely.find((placed) => among.includes(placed)) ?? among[0];
      return example
        ? `To choose what blocks, write solid: [${quote(example.layer.name)}] in the room file.`
        : solidity.isTop
          ? "Draw walls, or write solid: [] in the room file for an open field."
          : "Draw a floor in a tile layer.";
    };
    if (isEmpty) {
      const hasTiles = layers.some(({ layer }) => layer.type === "tilelayer");
      const why = hasTiles ? "No tile of the map is solid" : "The map has no tile layer";
      return sources.warn(location(), `${why}, so nothing blocks.`, remedy(usable));
    }
    if (!solidity.isAssumed || layers.some((placed) => solidity.ofLayer(placed).solid === false)) return;
    const assumed = blocking.filter((placed) => !solidity.ofLayer(placed).platform);
    const unread = usable.filter(({ layer }) => layer.objects.length > 0 && LIKELY_SOLID[0].test(layer.name));
    if (assumed.length > 1 || unread.length > 0) {
      const but = unread.length > 0 ? `, and the objects of ${names(unread)} do not` : "";
      const message = `No layer is marked solid, so all the tiles of ${names(blocking)} block${but}.`;
      sources.warn(location(), message, remedy([...unread, ...assumed]));
    }
  }
}

function listing(layers: string): string {
  return `list ${layers} under solid in the room file`;
}

function hasParallax({ layer, group }: PlacedLayer): boolean {
  return layer.parallaxx !== 1 || layer.parallaxy !== 1 || (group !== undefined && hasParallax(group));
}

function names(layers: PlacedLayer[]): string {
  const listed = layers.slice(0, MAX_NAMES).map(({ layer }) => quote(layer.name));
  return listed.join(", ") + (layers.length > MAX_NAMES ? ", …" : "");
}
