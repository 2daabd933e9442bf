import { z } from "zod";

/* The parts of Tiled's JSON formats that a game reads. The XML formats are turned into the same shape first. */

const number = z.number().default(0);
const properties = z
  .array(z.object({ name: z.string(), type: z.string().optional(), value: z.unknown().optional() }))
  .default([]);
const points = z.array(z.object({ x: z.number(), y: z.number() })).optional();
const classes = { type: z.string().optional(), class: z.string().optional() };
const size = z.int().min(0).max(1_000_000);

/** Only what is written is kept, since an object made from a template inherits the rest. */
export const mapObject = z.object({
  ...classes,
  id: z.number().optional(),
  name: z.string().optional(),
  x: z.number().optional(),
  y: z.number().optional(),
  width: z.number().optional(),
  height: z.number().optional(),
  rotation: z.number().optional(),
  gid: z.number().optional(),
  template: z.string().optional(),
  polyline: points,
  polygon: points,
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
  name: z.string().default(""),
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
  /** Each is checked when the walk reaches it, so that nesting can be limited. */
  layers: z.array(z.unknown()).default([]),
});

export const tileset = z.object({
  firstgid: z.int().default(1),
  source: z.string().optional(),
  objectalignment: z.string().optional(),
  tiles: z.array(z.object({ ...classes, id: z.int(), properties })).default([]),
});

export const template = z.object({ tileset: tileset.optional(), object: mapObject });

export const map = z.object({
  orientation: z.string().default("orthogonal"),
  width: size,
  height: size,
  tilewidth: z.int().min(1).max(1024),
  tileheight: z.int().min(1).max(1024),
  tilesets: z.array(tileset).default([]),
  layers: z.array(z.unknown()),
});

export type MapObject = z.output<typeof mapObject>;
export type Layer = z.output<typeof layer>;
export type Chunk = z.output<typeof chunk>;
export type Tileset = z.output<typeof tileset>;
export type Properties = z.output<typeof properties>;

export function flag(list: Properties, name: string): boolean | undefined {
  const value = list.find((property) => property.name === name)?.value;
  return value === undefined ? undefined : String(value) === "true";
}

/** Tiled 1.9 wrote `class` where the releases before and after write `type`. */
export function classOf(item: { type?: string; class?: string } | undefined): string | undefined {
  return item?.class || item?.type || undefined;
}
