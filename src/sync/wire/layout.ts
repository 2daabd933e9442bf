import { encode, Metadata, type Schema } from "@colyseus/schema";
import type { Write } from "./bytes.js";

/** How a value of a schema's type is written. */
export type Layout = PrimitiveLayout | StructLayout | MapLayout | ListLayout;

interface PrimitiveLayout {
  form: "primitive";
  write: Write;
}

/** A field's place in `names` and `fields` is its index on the wire. */
export interface StructLayout {
  form: "struct";
  names: string[];
  fields: Layout[];
}

export interface MapLayout {
  form: "map";
  of: Layout;
}

export interface ListLayout {
  form: "list";
  of: PrimitiveLayout;
}

type Type = keyof typeof encode | typeof Schema | { map: Type } | { array: Type };

const structs = new WeakMap<typeof Schema, StructLayout>();

export function layoutOf(schema: typeof Schema): StructLayout {
  if (!structs.has(schema)) {
    const types: Record<string, Type> = Metadata.getFields(schema);
    structs.set(schema, { form: "struct", names: Object.keys(types), fields: Object.values(types).map(layoutOfType) });
  }
  return structs.get(schema)!;
}

/**
 * A mask with one bit for each field. Fields past the 32nd share bits with the first, which only costs extra
 * comparisons.
 */
export const ALL_FIELDS = -1;

export function bitsOf(schema: new () => Schema, ...fields: string[]): number {
  const names = Object.keys(Metadata.getFields(schema));
  let bits = 0;
  for (const field of fields) {
    if (!names.includes(field)) throw new TypeError(`${schema.name} has no field "${field}".`);
    bits |= 1 << names.indexOf(field);
  }
  return bits;
}

function layoutOfType(type: Type): Layout {
  if (typeof type === "string") return { form: "primitive", write: encode[type] as Write };
  if (typeof type === "function") return layoutOf(type);
  if ("map" in type) return { form: "map", of: layoutOfType(type.map) };
  const of = layoutOfType(type.array);
  if (of.form !== "primitive") throw new TypeError("What is in a view can have arrays of plain values only.");
  return { form: "list", of };
}
