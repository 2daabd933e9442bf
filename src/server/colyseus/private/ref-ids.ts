import { $changes, type Schema } from "@colyseus/schema";

/*
 * A client that reconnects by itself keeps its decoder, and takes an id that it knows for the object that it had. So a
 * restored room must go on from the ids that were given out before. Objects that are not Colyseus's own take their ids from
 * the same series. Only the encoder's root knows it.
 */

function rootOf(state: Schema): { nextUniqueId: number } {
  return state[$changes]!.root as unknown as { nextUniqueId: number };
}

export function nextRefId(state: Schema): number {
  return rootOf(state).nextUniqueId;
}

export function takeRefId(state: Schema): number {
  return rootOf(state).nextUniqueId++;
}

/** Call once the state has an encoder, and before it is filled. */
export function skipRefIds(state: Schema, next: number): void {
  rootOf(state).nextUniqueId = Math.max(next, nextRefId(state));
}
