/* Decides which layers, tiles and objects of a map block. */

import { Tile } from "../../world/internal.js";
import { classOf, type Properties, type TileEntry } from "./format.js";
import type { PlacedLayer } from "./layers.js";
import type { MapShape } from "./objects.js";

const SOLID = /^(solid|collides?|collidable|collision)$/i;
const PLATFORM = /^(platform|one[-_ ]?way)$/i;
const YES = /^\s*(true|yes|1)\s*$/i;

/** Whether a layer, a tile or an object is marked as solid or as a platform. */
export interface Marks {
  solid?: boolean;
  platform?: boolean;
}

function marksOf(properties: Properties = [], className?: string): Marks {
  const flag = (exact: string, usual: RegExp) => {
    const found = properties.find(({ name }) => name === exact) ?? properties.find(({ name }) => usual.test(name));
    if (found?.value === undefined) return undefined;
    return YES.test(String(found.value));
  };
  return {
    solid: flag("solid", SOLID) ?? (SOLID.test(className ?? "") || undefined),
    platform: PLATFORM.test(className ?? "") || flag("platform", PLATFORM),
  };
}

export class Solidity {
  /** True if nothing is marked solid. Every tile then blocks unless it is marked otherwise. */
  readonly isAssumed: boolean;
  private readonly layers = new Map<PlacedLayer | undefined, Marks>();
  private readonly unmarkedLayersAreScenery: boolean;

  /** `named` is the room file's list of solid layers, which replaces the layers' own `solid: true`. */
  constructor(
    named: string[] | undefined,
    map: { layers: PlacedLayer[]; tiles: TileEntry[]; objects: MapShape[] },
    /** Seen from above there are no platforms, and nothing is assumed to be solid. */
    readonly isTop = false,
  ) {
    this.layers.set(undefined, { solid: named && false });
    for (const placed of map.layers) {
      const { name, properties } = placed.layer;
      const [own, group] = [this.marksOf(properties), this.layers.get(placed.group)!];
      if (named) own.solid = named.includes(name) || (own.solid ? undefined : own.solid);
      this.layers.set(placed, { solid: own.solid ?? group.solid, platform: own.platform ?? group.platform });
    }
    const marked = map.layers.filter((placed) => placed.layer.type !== "group" && this.ofLayer(placed).solid);
    this.unmarkedLayersAreScenery = marked.some(({ layer }) => layer.type === "tilelayer");
    const hasSolidParts =
      map.tiles.some((tile) => this.marksOfTile(tile).solid && !this.marksOfTile(tile).platform) ||
      map.objects.some((shape) => shape.form === "rectangle" && this.ofObject(shape) === Tile.Solid);
    this.isAssumed = !isTop && !named && marked.length === 0 && !hasSolidParts;
  }

  ofLayer(layer: PlacedLayer): Marks {
    return this.layers.get(layer)!;
  }

  /** Whether any tile of this layer may block. */
  mayBlock(layer: PlacedLayer): boolean {
    const { solid, platform } = this.ofLayer(layer);
    return platform || (solid ?? !this.unmarkedLayersAreScenery);
  }

  ofTile(tile: TileEntry | undefined, layer: PlacedLayer): Tile {
    return choose(this.marksOfTile(tile), this.ofLayer(layer), this.isAssumed);
  }

  ofObject({ properties, className, layer }: MapShape): Tile {
    return choose(this.marksOf(properties, className), this.ofLayer(layer), false);
  }

  private marksOfTile(tile: TileEntry | undefined): Marks {
    return this.marksOf(tile?.properties, classOf(tile));
  }

  private marksOf(properties?: Properties, className?: string): Marks {
    const marks = marksOf(properties, className);
    return this.isTop ? { solid: marks.solid } : marks;
  }
}

function choose(own: Marks, layer: Marks, otherwise: boolean): Tile {
  if (own.platform) return Tile.Platform;
  if (own.solid === false) return Tile.Empty;
  if (layer.platform) return Tile.Platform;
  return (own.solid ?? layer.solid ?? otherwise) ? Tile.Solid : Tile.Empty;
}
