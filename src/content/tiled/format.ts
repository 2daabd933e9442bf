import { z } from "zod";

/* The parts of Tiled's JSON formats that a game reads. The XML formats are turned into the same shape first. */

const number = z.number().default(0);
const isRecord = (value: unknown): value is Record<string, unknown> => value instanceof Object && !Array.isArray(value);
/** Before Tiled 1.2, properties were an object by name. */
const properties = z.preprocess(
  (written) => (isRecord(written) ? Object.entries(written).map(([name, value]) => ({ name, value })) : written),
  z.array(z.object({ name: z.string(), value: z.unknown().optional() })).default([]),
);
const present = z.unknown().optional();
const points = z.array(z.object({ x: z.number(), y: z.number() })).optional();
const classes = { type: z.string().optional(), class: z.string().optional() };
const size = z.int().min(0).max(1_000_000);

/* Fields that only the page uses fall back to a default when wrong, so that they cannot keep a game from loading. */
const text = z.string().optional().catch(undefined);
const amount = (otherwise: number) => z.coerce.number().catch(otherwise);
const flag = z
  .union([z.boolean(), z.coerce.number().transform(Boolean)])
  .optional()
  .catch(undefined);
const picture = { image: text, transparentcolor: text };

/** Only what is written is kept, since an object made from a template inherits the rest. */
const mapObject = z.object({
  ...classes,
  id: z.number().optional(),
  name: z.string().optional(),
  x: z.number().optional(),
  y: z.number().optional(),
  width: z.number().optional(),
  height: z.number().optional(),
  rotation: z.number().optional(),
  gid: z.number().optional(),
  visible: flag,
  template: z.string().optional(),
  polyline: points,
  polygon: points,
  point: present,
  ellipse: present,
  capsule: present,
  text: present,
  properties,
});

/** Tiles are checked as they are read, which is much quicker than a schema for each. */
const data = z.custom<string | unknown[]>(
  (value) => typeof value === "string" || Array.isArray(value),
  "expected tile data",
);
const chunk = z.object({ x: z.int().default(0), y: z.int().default(0), width: size, height: size, data });

export const layer = z.object({
  type: z.string(),
  class: text,
  name: z.string().default(""),
  /** In tiles. Only early releases of Tiled could move a layer this way. */
  x: number,
  y: number,
  parallaxx: z.number().default(1),
  parallaxy: z.number().default(1),
  offsetx: number,
  offsety: number,
  properties,
  width: size.default(0),
  height: size.default(0),
  data: data.optional(),
  chunks: z.array(chunk).optional(),
  encoding: z.string().optional(),
  compression: z.string().optional(),
  objects: z.array(mapObject).default([]),
  ...picture,
  visible: flag,
  opacity: amount(1),
  tintcolor: text,
  repeatx: flag,
  repeaty: flag,
  draworder: text,
  /** Where the layer starts in an XML file's text. */
  offset: amount(0),
  /** Each is checked when the walk reaches it, so that nesting can be limited. */
  layers: z.array(z.unknown()).default([]),
});

const tile = z.object({
  ...classes,
  id: z.int(),
  properties,
  /** In a collection of images: the size of the tile's own image, and of the part of it that is used. */
  imagewidth: number,
  imageheight: number,
  width: number,
  height: number,
  image: text,
  x: amount(0),
  y: amount(0),
  animation: z.array(z.object({ tileid: z.coerce.number().int(), duration: amount(0) })).catch([]),
  /** Its collision shapes. */
  objectgroup: z.object({ objects: z.array(mapObject).default([]) }).optional(),
});

/** Before Tiled 1.2, tiles were an object by id, and their properties another. */
function listTiles(written: unknown): unknown {
  if (!isRecord(written) || Array.isArray(written.tiles)) return written;
  const [tiles, properties] = [Object(written.tiles), Object(written.tileproperties)];
  const ids = Object.keys({ ...tiles, ...properties });
  return { ...written, tiles: ids.map((id) => ({ ...tiles[id], id: Number(id), properties: properties[id] })) };
}

export const tileset = z.preprocess(
  listTiles,
  z.object({
    firstgid: z.int().default(1),
    source: z.string().optional(),
    class: text,
    name: z.string().default(""),
    tilewidth: number,
    tileheight: number,
    tileoffset: z.object({ x: number, y: number }).optional(),
    tilerendersize: z.string().optional(),
    objectalignment: z.string().optional(),
    ...picture,
    margin: amount(0),
    spacing: amount(0),
    fillmode: text,
    properties: properties.catch([]),
    tiles: z.array(tile).default([]),
  }),
);

export const template = z.object({ tileset: tileset.optional(), object: mapObject });

export const map = z.object({
  orientation: z.string().default("orthogonal"),
  infinite: present,
  width: size,
  height: size,
  tilewidth: z.int().min(1).max(1024),
  tileheight: z.int().min(1).max(1024),
  backgroundcolor: text,
  renderorder: text,
  parallaxoriginx: amount(0),
  parallaxoriginy: amount(0),
  tilesets: z.array(tileset).default([]),
  layers: z.array(z.unknown()),
});

const propertyType = z.object({
  name: z.string(),
  type: z.string().default("enum"),
  /** What may have this class, such as `object`, `tile` or `layer`. */
  useAs: z.array(z.string()).default([]),
  members: properties,
});

export const project = z.object({ propertyTypes: z.array(propertyType).default([]) });

export type PropertyType = z.output<typeof propertyType>;
export type TiledMap = z.output<typeof map>;
export type TileEntry = z.output<typeof tile>;
export type MapObject = z.output<typeof mapObject>;
export type Layer = z.output<typeof layer>;
export type Chunk = z.output<typeof chunk>;
export type Tileset = z.output<typeof tileset>;
export type Properties = z.output<typeof properties>;

/** Tiled 1.9 wrote `class` where the releases before and after write `type`. */
export function classOf(item: { type?: string; class?: string } | undefined): string | undefined {
  return item?.class || item?.type || undefined;
}
