import type { DataMap } from "./data-map.js";

/* The types of values, as plain data, and the form in which the engine holds the values themselves. */

export interface TextType {
  kind: "text";
  /** In characters. */
  max: number;
}

export type ScalarType = { kind: "number" } | { kind: "boolean" } | TextType;

export interface RecordType {
  kind: "record";
  fields: { name: string; type: ScalarType; initial: Scalar }[];
}

export type ElementType = ScalarType | RecordType;

export interface ListType {
  kind: "list";
  of: ElementType;
  max: number;
  /** Whether the oldest element makes room for one past `max`. */
  dropsOldest: boolean;
}

export interface MapType {
  kind: "map";
  key: ScalarType;
  of: ElementType;
  max: number;
  /** A table is a constant map of records, in which a key that is missing has no default. */
  table?: string;
}

export type Type = ElementType | ListType | MapType;

/** A boolean is 0 or 1. */
export type Scalar = number | string;
/** A record is its fields' values, in the order of its type. */
export type Element = Scalar | readonly Scalar[];
/** A value inside the engine. It is never changed in place, so it may be shared, and compared by identity first. */
export type Datum = Element | readonly Element[] | DataMap;

export const SIZES = {
  text: { usual: 256, most: 4096 },
  collection: { usual: 1000, most: 10_000 },
};

export const NUMBER: ScalarType = { kind: "number" };
export const BOOLEAN: ScalarType = { kind: "boolean" };
export const TEXT: TextType = { kind: "text", max: SIZES.text.most };

export function listOf(of: ElementType): ListType {
  return { kind: "list", of, max: SIZES.collection.most, dropsOldest: false };
}

/** Whether its values are stored in a row. */
export function isNumeric({ kind }: Type): boolean {
  return kind === "number" || kind === "boolean";
}

export function isScalar(type: Type): type is ScalarType {
  return isNumeric(type) || type.kind === "text";
}

export function isElement(type: Type): type is ElementType {
  return isScalar(type) || type.kind === "record";
}

/** What a map gives for a key that it lacks. */
export function defaultOf(type: ElementType): Element {
  if (type.kind === "record") return type.fields.map(({ initial }) => initial);
  return type.kind === "text" ? "" : 0;
}

/** The type in words. Types with the same words hold the same values, though their limits may differ. */
export function describeType(type: Type): string {
  if (type.kind === "list") return `a list of ${plural(type.of)}`;
  if (type.kind === "map")
    return type.table ? `the table ${type.table}` : `a map from ${plural(type.key)} to ${plural(type.of)}`;
  if (type.kind === "record") return `a record ${printFields(type)}`;
  return { number: "a number", boolean: "true or false", text: "text" }[type.kind];
}

export function isSameType(one: Type, other: Type): boolean {
  return one === other || describeType(one) === describeType(other);
}

function plural(type: ElementType): string {
  if (type.kind === "record") return `records ${printFields(type)}`;
  return type.kind === "text" ? "text" : `${type.kind}s`;
}

function printFields({ fields }: RecordType): string {
  return `{ ${fields.map(({ name, type }) => `${name}: ${type.kind}`).join(", ")} }`;
}
