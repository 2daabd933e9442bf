import { quote, suggest } from "../../fsm/internal.js";
import type { Box } from "../../world/internal.js";
import { beside } from "../machines.js";
import type { Place, Sources } from "../sources.js";
import { TiledFile } from "./file.js";
import type { PlacedLayer } from "./tiles.js";
import { Tilesets } from "./tilesets.js";
import * as format from "./format.js";

const MOST_OBJECTS = 10_000;
const MOST_WARNINGS = 50;

/** A spawn as it is written, before it is checked against its kind. */
export interface MapSpawn {
  kind: string;
  x: number;
  y: number;
  path?: number[];
  zone?: Box;
  properties: [name: string, value: unknown][];
  place: () => Place;
}

interface Shape {
  id: number;
  name: string;
  className: string | undefined;
  /** In the map's pixels: the points of a line, or else the corners. */
  points: { x: number; y: number }[];
  isLine: boolean;
  box: Box;
  properties: Map<string, unknown>;
  place: () => Place;
}

export function readSpawns(
  layers: PlacedLayer[],
  kinds: string[],
  map: TiledFile,
  tilesets: Tilesets,
  sources: Sources,
): MapSpawn[] {
  if (layers.reduce((count, { layer }) => count + layer.objects.length, 0) > MOST_OBJECTS) {
    return sources.error(map.placeOf([]), `The map has more than ${MOST_OBJECTS} objects.`, "Remove some.") ?? [];
  }
  const templates = new Map<string, ReturnType<typeof readTemplate>>();
  const shapes = layers.flatMap((placed) =>
    placed.layer.objects.map((own, index) => {
      const place = () => map.placeOf([...placed.path, "objects", index]);
      const { template: path } = own;
      if (path && !templates.has(path)) templates.set(path, readTemplate(beside(map.file, path), sources, place()));
      const base = path ? templates.get(path) : undefined;
      const written = Object.fromEntries(Object.entries(own).filter(([, value]) => value !== undefined));
      const properties = [...(base?.object.properties ?? []), ...own.properties];
      const sets = own.gid === undefined && base ? base.tilesets : tilesets;
      return toShape({ ...base?.object, ...written, properties }, sets, placed, place);
    }),
  );
  // By id, because the two formats list layers in different orders.
  shapes.sort((a, b) => a.id - b.id);

  const byReference = new Map(shapes.flatMap((shape) => [shape.id, shape.name].map((key) => [String(key), shape])));
  const zones = shapes.filter(({ className }) => className === "zone");
  let warnings = 0;
  return shapes.flatMap((shape) => {
    const { className, name, box, points, isLine, properties, place } = shape;
    const kind = className ?? name;
    if (!kinds.includes(kind)) {
      if (className && className !== "zone" && className !== "path" && warnings++ < MOST_WARNINGS) {
        sources.warn(
          place(),
          `The class ${quote(className)} is no kind of this game, so the object is ignored.`,
          suggest(className, kinds),
        );
      }
      return [];
    }
    const linked = (property: string) => {
      const reference = properties.get(property);
      if (!reference) return undefined;
      const remedy = "Point the property at an object, or give that object's name.";
      return (
        byReference.get(String(reference)) ??
        sources.error(place(), `The ${property} ${quote(reference)} of this ${kind} is not in the map.`, remedy)
      );
    };
    const { x, y } = isLine ? points[0] : { x: (box.left + box.right) / 2, y: box.bottom };
    const path = linked("path") ?? (isLine ? shape : undefined);
    const zone =
      linked("zone") ?? zones.find(({ box: z }) => x >= z.left && x <= z.right && y >= z.top && y <= z.bottom);
    return {
      kind,
      x,
      y,
      place,
      path: path && (path.isLine ? path.points.map((point) => point.x) : [path.box.left, path.box.right]),
      zone: zone?.box,
      properties: [...properties]
        .filter(([key]) => key !== "path" && key !== "zone")
        .sort(([a], [b]) => (a < b ? -1 : 1)),
    };
  });
}

function readTemplate(path: string, sources: Sources, namedAt: Place) {
  const file = TiledFile.read(path, sources, namedAt);
  const template = file?.parse(format.template);
  return (
    template && {
      object: template.object,
      tilesets: new Tilesets(template.tileset ? [template.tileset] : [], file!, sources),
    }
  );
}

function toShape(object: format.MapObject, tilesets: Tilesets, layer: PlacedLayer, place: () => Place): Shape {
  const { id = 0, name = "", x = 0, y = 0, width = 0, height = 0, rotation = 0, gid } = object;
  const { tile, alignment } = gid ? tilesets.find(gid) : { tile: undefined, alignment: "topleft" };
  // A tile object hangs from its bottom left unless its tileset says otherwise.
  const anchor = !alignment || alignment === "unspecified" ? "bottomleft" : alignment;
  const left = -width * (anchor.endsWith("left") ? 0 : anchor.endsWith("right") ? 1 : 0.5);
  const top = -height * (anchor.startsWith("top") ? 0 : anchor.startsWith("bottom") ? 1 : 0.5);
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
  return {
    id,
    name,
    points,
    place,
    className: format.classOf(object) ?? format.classOf(tile),
    isLine: line.length > 0,
    box: { left: xs[0], top: ys[0], right: xs.at(-1)!, bottom: ys.at(-1)! },
    properties: new Map([...(tile?.properties ?? []), ...object.properties].map(({ name, value }) => [name, value])),
  };
}
