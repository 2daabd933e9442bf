import type { TileObject } from "../../protocol/internal.js";
import type { Box } from "../../world/internal.js";
import { findBeside } from "../source/paths.js";
import type { SourceLocation, Sources } from "../source/sources.js";
import { ExportedFile } from "./file.js";
import * as format from "./format.js";
import type { PlacedLayer } from "./layers.js";
import { type FoundTile, Tilesets } from "./tilesets.js";

const MAX_OBJECTS = 10_000;

/** An object as Tiled shows it, with what it inherits from its template and its tile. */
export interface MapShape {
  id: number;
  name: string;
  className: string | undefined;
  /** A line is a polyline or a polygon. A rectangle is upright, and may be a tile. */
  form: "point" | "line" | "rectangle" | "text" | "other";
  /** In Tiled's coordinates: the points of a line, or else the corners. */
  points: { x: number; y: number }[];
  /** A rectangle, turned or not, or a polygon. */
  isArea: boolean;
  box: Box;
  properties: format.Properties;
  layer: PlacedLayer;
  location: () => SourceLocation;
  /** For a tile object that is shown. `index` is its position in its layer. */
  picture?: Omit<TileObject, "cell"> & { tile: FoundTile; gid: number; index: number };
}

export function readObjects(
  layers: PlacedLayer[],
  map: ExportedFile,
  tilesets: Tilesets,
  sources: Sources,
): MapShape[] {
  if (layers.reduce((count, { layer }) => count + layer.objects.length, 0) > MAX_OBJECTS) {
    return sources.error(map.locationOf([]), `The map has more than ${MAX_OBJECTS} objects.`, "Remove some.") ?? [];
  }
  const templates = new Map<string, ReturnType<typeof readTemplate>>();
  const shapes = layers.flatMap((placed) =>
    placed.layer.objects.map((own, index) => {
      const location = () => map.locationOf([...placed.path, "objects", index]);
      const path = own.template && findBeside(map.file, own.template);
      if (path && !templates.has(path)) templates.set(path, readTemplate(path, tilesets, sources, location()));
      const base = path ? templates.get(path) : undefined;
      const tile = own.gid ? tilesets.find(own.gid) : base?.tile;
      const object = base ? inherit(own, base.object) : own;
      const shape = toShape(object, tile, placed, location);
      const properties = tilesets.project.withDefaults("object", shape.className, shape.properties);
      return { ...shape, properties, picture: pictureOf(object, tile, index) };
    }),
  );
  // Sorted by id, because the two formats list layers in different orders.
  return shapes.sort((a, b) => a.id - b.id);
}

/** Where an entity stands if this object is its spawn. */
export function footOf({ form, points, box }: MapShape): { x: number; y: number } {
  return form === "line" ? points[0] : { x: (box.left + box.right) / 2, y: box.bottom };
}

/** The points of a line, or the corners in clockwise order. */
export function outlineOf({ form, points }: MapShape): MapShape["points"] {
  return form === "line" ? points : [0, 2, 3, 1].map((corner) => points[corner]);
}

function readTemplate(path: string, ofMap: Tilesets, sources: Sources, namedAt: SourceLocation) {
  const file = ExportedFile.read(path, sources, namedAt);
  const template = file?.parse(format.template);
  if (!file || !template) return undefined;
  const { object, tileset } = template;
  const tilesets = new Tilesets(tileset ? [tileset] : [], file, ofMap.project, sources, ofMap.files);
  return { object, tile: object.gid ? tilesets.find(object.gid) : undefined };
}

/** As in Tiled, an empty name, class or size overrides nothing, and an outline overrides as a whole. */
function inherit(own: format.MapObject, base: format.MapObject): format.MapObject {
  const { width, height } = own.width && own.height ? own : base;
  const hasOutline = own.polyline || own.polygon || own.ellipse || own.capsule || own.point || own.text;
  return {
    ...(hasOutline ? own : base),
    id: own.id,
    x: own.x ?? base.x,
    y: own.y ?? base.y,
    width,
    height,
    name: own.name || base.name,
    class: format.classOf(own) ?? format.classOf(base),
    rotation: own.rotation ?? base.rotation,
    gid: own.gid || base.gid,
    visible: own.visible ?? base.visible,
    properties: [...base.properties, ...own.properties],
  };
}

function toShape(
  object: format.MapObject,
  tile: FoundTile | undefined,
  layer: PlacedLayer,
  location: () => SourceLocation,
): MapShape {
  const { id = 0, name = "", x = 0, y = 0, rotation = 0 } = object;
  const { left, top, width, height } = frameOf(object, tile);
  const line = object.polyline ?? object.polygon ?? [];
  const corners = [0, width].flatMap((dx) => [0, height].map((dy) => ({ x: left + dx, y: top + dy })));
  const [cos, sin] = [Math.cos((rotation * Math.PI) / 180), Math.sin((rotation * Math.PI) / 180)];
  const points = (line.length > 0 ? line : corners).map((point) => ({
    x: Math.round(layer.x + x + point.x * cos - point.y * sin) + 0,
    y: Math.round(layer.y + y + point.x * sin + point.y * cos) + 0,
  }));
  const [xs, ys] = [points.map((point) => point.x), points.map((point) => point.y)].map((list) =>
    list.sort((a, b) => a - b),
  );
  const properties = [...(tile?.entry?.ownProperties ?? []), ...object.properties];
  return {
    id,
    name,
    points,
    layer,
    location,
    className: format.classOf(object) ?? format.classOf(tile?.entry),
    form: line.length > 0 ? "line" : width === 0 && height === 0 ? "point" : formOfArea(object),
    isArea: line.length > 0 ? !object.polyline : width > 0 && height > 0 && !(object.ellipse || object.capsule),
    box: { left: xs[0], top: ys[0], right: xs.at(-1)!, bottom: ys.at(-1)! },
    properties: [...new Map(properties.map((property) => [property.name, property])).values()],
  };
}

function pictureOf(object: format.MapObject, tile: FoundTile | undefined, index: number): MapShape["picture"] {
  const { x = 0, y = 0, rotation: degrees = 0, gid, visible } = object;
  if (!tile || !gid || visible === false) return undefined;
  const { left, top, width, height } = frameOf(object, tile);
  return { tile, gid, index, degrees, at: { x, y }, box: { x: left, y: top, width, height } };
}

function formOfArea({ text, ellipse, capsule, rotation = 0 }: format.MapObject): MapShape["form"] {
  if (text) return "text";
  return ellipse || capsule || rotation % 90 !== 0 ? "other" : "rectangle";
}

/** The object's box before rotation, relative to its position. */
function frameOf(object: format.MapObject, tile: FoundTile | undefined) {
  const [width, height] = [object.width || tile?.width || 0, object.height || tile?.height || 0];
  if (!object.gid) return { left: 0, top: 0, width, height };
  // A tile object hangs from its bottom left unless its tileset says otherwise.
  const { objectalignment = "unspecified", tileoffset = { x: 0, y: 0 } } = tile?.set ?? {};
  const anchor = objectalignment === "unspecified" ? "bottomleft" : objectalignment;
  const across = anchor.endsWith("left") ? 0 : anchor.endsWith("right") ? 1 : 0.5;
  const down = anchor.startsWith("top") ? 0 : anchor.startsWith("bottom") ? 1 : 0.5;
  // The offset stretches with the tile.
  const [scaleX, scaleY] = [tile?.width ? width / tile.width : 1, tile?.height ? height / tile.height : 1];
  return { left: tileoffset.x * scaleX - width * across, top: tileoffset.y * scaleY - height * down, width, height };
}
