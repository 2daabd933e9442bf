import { quote, suggest } from "../../fsm/internal.js";
import type { Box } from "../../world/internal.js";
import type { SourceLocation, Sources } from "../source/sources.js";
import { footOf, type MapShape } from "./objects.js";

const LINKS = ["path", "zone"];

/** A spawn as it is written, in Tiled's coordinates, before it is checked against its kind. */
export interface MapSpawn {
  kind: string;
  name?: string;
  x: number;
  y: number;
  path?: MapShape["points"];
  zone?: Box;
  properties: [name: string, value: unknown][];
  location: () => SourceLocation;
}

/** Whether the object is a spawn, or a path or zone for one. */
export function isForSpawning({ className, name }: MapShape, kinds: string[]): boolean {
  return kinds.includes(className ?? name) || LINKS.includes(className ?? "");
}

export function readSpawns(shapes: MapShape[], kinds: string[], isTop: boolean, sources: Sources): MapSpawn[] {
  const linked = linker(shapes, sources);
  const zones = shapes.filter(({ className }) => className === "zone");
  return shapes.flatMap((shape) => {
    const kind = shape.className ?? shape.name;
    if (!kinds.includes(kind)) return [];
    const { x, y } = footOf(shape);
    const path = linked(shape, kind, "path") ?? (shape.form === "line" ? shape : undefined);
    const zone =
      linked(shape, kind, "zone") ??
      zones.find(({ box }) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom);
    return {
      kind,
      // An object with no class uses its name as its kind, so it has no name of its own.
      name: (shape.className && shape.name) || undefined,
      x,
      y,
      location: shape.location,
      path: path && pointsOf(path, isTop),
      zone: zone?.box,
      properties: shape.properties
        .filter(({ name }) => !LINKS.includes(name))
        .map(({ name, value }): [string, unknown] => [name, value])
        .sort(([a], [b]) => (a < b ? -1 : 1)),
    };
  });
}

/** A rectangle is walked from end to end or, seen from above, clockwise round its corners. */
function pointsOf({ form, points, box }: MapShape, isTop: boolean): MapShape["points"] {
  if (form === "line") return points;
  const { left, top, right, bottom } = box;
  const corners = [
    { x: left, y: top },
    { x: right, y: top },
    { x: right, y: bottom },
    { x: left, y: bottom },
  ];
  return isTop ? corners : corners.slice(0, 2);
}

/** Warns once of each class that these objects have, since nothing reads them. */
export function warnOfIgnored(shapes: MapShape[], kinds: string[], sources: Sources): void {
  const seen = new Set<string>();
  for (const { className, location } of shapes) {
    if (!className || seen.has(className)) continue;
    seen.add(className);
    const message = `The class ${quote(className)} is no kind of this game, so its objects are ignored.`;
    sources.warn(location(), message, suggest(className, kinds));
  }
}

/** Follows a property to an object. A number is an id, as Tiled writes a reference; text is a name or an id. */
function linker(shapes: MapShape[], sources: Sources) {
  const byId = new Map(shapes.map((shape) => [shape.id, shape]));
  const byText = new Map<string, MapShape>();
  const shared = new Set<string>();
  for (const shape of shapes) {
    for (const text of new Set([String(shape.id), shape.name])) {
      if (byText.has(text)) shared.add(text);
      byText.set(text, shape);
    }
  }
  return ({ properties, location }: MapShape, kind: string, property: string): MapShape | undefined => {
    const reference = properties.find(({ name }) => name === property)?.value;
    if (!reference) return undefined;
    const described = `The ${property} ${quote(reference)} of this ${kind}`;
    const found = typeof reference === "number" ? byId.get(reference) : byText.get(String(reference));
    if (!found) {
      const remedy = "Point the property at an object, or give that object's name.";
      return sources.error(location(), `${described} is not in the map.`, remedy);
    }
    if (typeof reference === "string" && shared.has(reference)) {
      const message = `${described} fits several objects, and object ${found.id} is taken.`;
      sources.warn(location(), message, "Give the property the type object, and point it at one.");
    }
    return found;
  };
}
