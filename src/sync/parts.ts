import { MapSchema, Schema } from "@colyseus/schema";
import { Leaf } from "../protocol/internal.js";

/* A mirror's target is a schema object, or a plain one for a `ViewedMap`. What is put into it must be of the same sort. */

export function mapFor<Value>(target: object): MapSchema<Value> {
  return target instanceof Schema ? new MapSchema() : (new Map() as unknown as MapSchema<Value>);
}

export function leafFor(target: object): Leaf {
  return target instanceof Schema ? new Leaf() : ({ state: 0, since: 0 } as Leaf);
}
