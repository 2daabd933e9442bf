import { $changes, encode, type Schema, TypeContext } from "@colyseus/schema";

/*
 * Colyseus measures half of a surrogate pair as three bytes and writes it as four, which garbles the rest of a patch for
 * every client. This puts U+FFFD in its place, in all that is encoded from now on.
 */
const encodeAsGiven = encode.string;
encode.string = (bytes, text, at) => encodeAsGiven(bytes, typeof text === "string" ? text.toWellFormed() : text, at);

type Encoders = unknown[] | undefined;
interface Class {
  [Symbol.metadata]?: { "~encoders"?: Encoders };
  "~__encodeDescriptor"?: { encoders: Encoders };
}

/** A class that was defined before this module was loaded keeps the old function, in two tables. */
export function encodeWellFormed(state: object | undefined): void {
  if (!(state as Schema | undefined)?.[$changes]) return;
  for (const type of TypeContext.cache(state!.constructor as typeof Schema).schemas.keys() as Iterable<Class>) {
    for (const encoders of [type[Symbol.metadata]?.["~encoders"], type["~__encodeDescriptor"]?.encoders]) {
      encoders?.forEach((encoder, index) => {
        if (encoder === encodeAsGiven) encoders[index] = encode.string;
      });
    }
  }
}
