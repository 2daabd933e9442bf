/* A game's art as the page gets it, from `games/<name>/art.json`. A room holds only that of a generated map. */

export interface Art {
  /** Each `path` is relative to `art.json`. Pixels of the colour `transparent` are not drawn. */
  images: { path: string; transparent?: Color }[];
  map?: MapArt;
  sheets: [kind: string, sheet: Sheet][];
  /** Whether players too see each NPC's states over its head. */
  showStates?: boolean;
}

/** Each from 0 to 1. */
export type Color = [red: number, green: number, blue: number, alpha: number];

export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A part of an image, and for how long an animation shows it. */
export interface Frame extends Rectangle {
  image: number;
  ms: number;
}

/** In the world's coordinates. */
export interface MapArt {
  /** The `wallsOf` hash of the map that this art shows. A running room may have an older map. */
  walls: string;
  background?: Color;
  parallaxOrigin: { x: number; y: number };
  /** The order in which a layer's tiles cover each other, such as `right-down`. */
  order: string;
  tiles: TileArt[];
  /** From back to front. */
  layers: ArtLayer[];
}

export interface TileArt {
  frames: Frame[];
  /** Its size in a tile layer. */
  width: number;
  height: number;
  offset: { x: number; y: number };
  /** Whether it is fitted into a box of another shape, and not stretched. */
  keepsShape: boolean;
}

/** A cell is 0 if empty. Otherwise it is `(1 + the tile's index) * FLIPS`, plus any of these. */
export const FLIP = { diagonal: 1, vertical: 2, horizontal: 4 };
export const FLIPS = 8;

/** A part of a tile layer, measured in cells. `runs` is pairs of a cell and a count, row by row. */
export interface TileChunk extends Rectangle {
  runs: number[];
}

/** A tile in a box, which is measured from `at` and then turned about it. */
export interface TileObject {
  cell: number;
  at: { x: number; y: number };
  box: Rectangle;
  degrees: number;
}

export type LayerContent =
  | { type: "tiles"; patches: TileChunk[] }
  | { type: "objects"; objects: TileObject[] }
  | { type: "image"; image: number; repeatX: boolean; repeatY: boolean }
  /** What blocks, in the page's own style. It stands in for tiles that have no picture. */
  | { type: "walls" };

/** With all that it inherits from its groups. */
export type ArtLayer = LayerContent & {
  x: number;
  y: number;
  parallaxX: number;
  parallaxY: number;
  opacity: number;
  tint: Color;
  /** Whether it covers the entities. */
  isForeground: boolean;
};

export const SIDES = ["right", "down", "left", "up"] as const;
export type Side = (typeof SIDES)[number];

export interface Clip {
  /** Indices of the sheet's frames. */
  frames: number[];
  /** In place of each frame's own. */
  ms?: number;
  /** Whether it stops at its last frame. */
  once: boolean;
}

export type Animation = Partial<Record<Side | "any", Clip>>;

export interface Sheet {
  /**
   * `left` and `top` place each frame's corner, from the entity's feet. One that `isRotated` lies in its image a quarter
   * turn clockwise, and its width and height are those of the upright frame.
   */
  frames: (Frame & { left: number; top: number; isRotated?: boolean })[];
  animations: Animation[];
  /** The leaves that have an animation. Of those that are active, the last of the highest `rank` is shown. */
  states: [leaf: string, { animation: number; rank: number }][];
  /** The animations for when no active leaf has one. */
  still: number;
  moving: number;
  scale: number;
  faces: Side;
  /** Whether it is turned to its heading, when seen from above. */
  turns: boolean;
  /** How much lower a projectile's frames are drawn, so that they turn about their own middles. */
  centring: number;
}

/** A hash of a map's collision tiles. */
export function wallsOf(map: { columns: number; tileWidth: number; tileHeight: number; runs: number[] }): string {
  const numbers = [map.columns, map.tileWidth, map.tileHeight, ...map.runs];
  return numbers.reduce((hash, number) => (Math.imul(hash, 16777619) ^ number) >>> 0, 1).toString(36);
}
