import { createRequire } from "node:module";
import type { ValidationError, X2jOptions } from "fast-xml-parser";
import { MAX_DEPTH } from "./json.js";

type Element = Record<string | symbol, unknown>;

const NUMBERS = new Set(
  "id x y width height rotation gid firstgid offsetx offsety parallaxx parallaxy tilewidth tileheight infinite".split(
    " ",
  ),
);
const LAYER_TYPES = { layer: "tilelayer", objectgroup: "objectgroup", group: "group", imagelayer: "imagelayer" };
const OPTIONS: X2jOptions = {
  ignoreAttributes: false,
  attributeNamePrefix: "@",
  alwaysCreateTextNode: true,
  parseTagValue: false,
  // Without this, references such as &#233; are left as they are.
  htmlEntities: true,
  captureMetaData: true,
  maxNestedTags: MAX_DEPTH,
  isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
};

let loaded: typeof import("fast-xml-parser") | undefined;

/** Loaded on first use, since a game in JSON need not wait for it. */
function library(): NonNullable<typeof loaded> {
  return (loaded ??= createRequire(import.meta.url)("fast-xml-parser"));
}

export function validateXml(text: string): true | ValidationError {
  return library().XMLValidator.validate(text);
}

/** A map, tileset or template in Tiled's XML, in the shape of its JSON. Each part has its `offset` in the text. */
export function fromXml(text: string): unknown {
  const root = new (library().XMLParser)(OPTIONS).parse(text) as Element;
  const [map, tileset, template] = ["map", "tileset", "template"].map((name) => children(root, name)[0]);
  if (map) return { ...attributes(map), tilesets: children(map, "tileset").map(toTileset), layers: toLayers(map) };
  if (tileset) return toTileset(tileset);
  return (
    template && {
      tileset: children(template, "tileset").map(toTileset)[0],
      object: children(template, "object").map(toObject)[0],
    }
  );
}

function children(element: Element | undefined, name: string): Element[] {
  return (element?.[name] ?? []) as Element[];
}

function attributes(element: Element): Record<string, unknown> {
  const entries = Object.entries(element)
    .filter(([key]) => key.startsWith("@"))
    .map(([key, value]) => [key.slice(1), NUMBERS.has(key.slice(1)) ? Number(value) : value]);
  const properties = children(children(element, "properties")[0], "property").map(toProperty);
  const metadata = library().XMLParser.getMetaDataSymbol() as symbol;
  const offset = (element[metadata] as { startIndex?: number } | undefined)?.startIndex;
  return { ...Object.fromEntries(entries), properties, offset };
}

function toProperty(element: Element) {
  const { "@name": name, "@type": type, "@value": text = element["#text"] } = element;
  const isNumber = type === "int" || type === "float" || type === "object";
  return { name, value: isNumber ? Number(text) : type === "bool" ? text === "true" : text };
}

function toImage(parent: Element) {
  const [image] = children(parent, "image").map(attributes);
  return { image: image?.source, transparentcolor: image?.trans, imagewidth: image?.width, imageheight: image?.height };
}

function toTileset(element: Element) {
  const tileoffset = children(element, "tileoffset").map(attributes)[0];
  return { ...attributes(element), ...toImage(element), tileoffset, tiles: children(element, "tile").map(toTile) };
}

function toTile(element: Element) {
  const animation = children(children(element, "animation")[0], "frame").map(attributes);
  const [objectgroup] = children(element, "objectgroup").map((group) => ({
    objects: children(group, "object").map(toObject),
  }));
  return { ...attributes(element), ...toImage(element), animation, objectgroup };
}

function toLayers(parent: Element): unknown[] {
  return Object.entries(LAYER_TYPES).flatMap(([name, type]) =>
    children(parent, name).map((element) => ({
      ...attributes(element),
      ...toTiles(children(element, "data")[0]),
      ...toImage(element),
      type,
      objects: children(element, "object").map(toObject),
      layers: toLayers(element),
    })),
  );
}

function toTiles(element: Element | undefined) {
  if (!element) return {};
  const { "@encoding": encoding, "@compression": compression } = element;
  const read = (holder: Element) => {
    const text = String(holder["#text"] ?? "");
    if (encoding === "csv") return text.split(",").map(Number);
    return encoding ? text : children(holder, "tile").map((tile) => Number(tile["@gid"] ?? 0));
  };
  const chunks = children(element, "chunk").map((chunk) => ({ ...attributes(chunk), data: read(chunk) }));
  const isEmpty = !element["#text"] && !element.tile;
  return { encoding, compression, ...(isEmpty ? { chunks } : { data: read(element) }) };
}

function toObject(element: Element) {
  const points = (name: string) =>
    children(element, name).map((shape) =>
      String(shape["@points"])
        .split(/\s+/)
        .map((point) => point.split(",").map(Number))
        .map(([x, y]) => ({ x, y })),
    )[0];
  const forms = ["point", "ellipse", "capsule", "text"].map((name) => [name, name in element]);
  return {
    ...attributes(element),
    ...Object.fromEntries(forms),
    polyline: points("polyline"),
    polygon: points("polygon"),
  };
}
