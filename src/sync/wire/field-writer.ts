import { OPERATION, type Schema } from "@colyseus/schema";
import type { Bytes, Primitive, Write } from "./bytes.js";
import { layoutOf } from "./layout.js";

/** A primitive field that an entry compares and writes itself, because it changes often. */
export interface DirectField {
  name: string;
  index: number;
  write: Write;
}

export function directFields<Name extends string>(
  schema: new () => Schema,
  ...names: Name[]
): Record<Name, DirectField> {
  const layout = layoutOf(schema as typeof Schema);
  const fields = names.map((name) => {
    const index = layout.names.indexOf(name);
    const field = layout.fields[index];
    if (field?.form !== "primitive") throw new TypeError(`${schema.name} has no primitive field "${name}".`);
    return [name, { name, index, write: field.write }];
  });
  return Object.fromEntries(fields);
}

/** Writes direct fields of one object after another. An object's id is written only if one of its fields is. */
export class FieldWriter {
  /** Whether the id has been written since `begin`. */
  hasBegun = false;
  private id = 0;

  constructor(private readonly out: Bytes) {}

  begin(id: number): void {
    this.id = id;
    this.hasBegun = false;
  }

  write({ index, write }: DirectField, value: Primitive): void {
    const { out } = this;
    if (!this.hasBegun) out.switchTo(this.id);
    this.hasBegun = true;
    out.byte(OPERATION.ADD | index);
    out.value(write, value);
  }
}
