import { $changes, Encoder, MapSchema, Schema } from "@colyseus/schema";
import { Data } from "../protocol/index.js";
import { Leaf } from "../protocol/internal.js";
import { TrackedMap } from "./wire/tracked-map.js";

/* A mirror's target is a schema object, or a plain one for a `ViewedMap`. What is put into it must be of the same sort. */

export function mapFor<Value>(target: object): MapSchema<Value> {
  return target instanceof Schema ? new MapSchema() : (new Map() as unknown as MapSchema<Value>);
}

/** For a map that may be large. */
export function elementsFor(target: object): MapSchema<string> {
  return target instanceof Schema ? new MapSchema() : (new TrackedMap() as unknown as MapSchema<string>);
}

/**
 * Call with a map of plain values once it is in its target. Colyseus would otherwise never send its entries to a view that
 * held the target before it had the map.
 */
export function showWithParent(map: object | undefined): void {
  if (map instanceof MapSchema) map[$changes].isVisibilitySharedWithParent = true;
}

/** Whether so many bytes fill most of the buffer of Colyseus's encoder, in a state whose views cannot survive that. */
export function outgrowsViews(target: object, bytes: number): boolean {
  if (2 * bytes <= Encoder.BUFFER_SIZE || !(target instanceof Schema)) return false;
  return (target[$changes]!.root?.activeViews.size ?? 0) > 0;
}

export function dataFor(target: object): Data {
  return target instanceof Schema ? new Data({ version: 0 }) : ({ version: 0 } as Data);
}

export function leafFor(target: object): Leaf {
  return target instanceof Schema ? new Leaf() : ({ state: 0, since: 0 } as Leaf);
}
