import { unzipSync } from "node:zlib";
import { Mistake, quote } from "../../fsm/internal.js";
import type { Chunk, Layer } from "./format.js";

/** The number of each tile in a chunk, row by row. */
export function decode({ data, width, height }: Chunk, { name, compression }: Layer): Uint32Array {
  const count = width * height;
  const broken = (why: string) =>
    new Mistake(`The layer ${quote(name)} ${why}.`, "Open the map in Tiled and save it again.");
  if (typeof data !== "string") {
    if (data.length !== count) throw broken(`has ${data.length} tiles where its size says ${count}`);
    if (!data.every(Number.isInteger)) throw broken("has a tile that is not a whole number");
    return Uint32Array.from(data as number[]);
  }
  if (compression && compression !== "zlib" && compression !== "gzip") {
    const remedy = "In Map Properties, set Tile Layer Format to CSV, or to Base64 with zlib or gzip.";
    throw new Mistake(
      `The layer ${quote(name)} is compressed with ${quote(compression)}, which is not supported.`,
      remedy,
    );
  }
  let bytes: Buffer = Buffer.from(data, "base64");
  try {
    if (compression) bytes = unzipSync(bytes, { maxOutputLength: count * 4 + 1 });
  } catch (error) {
    throw broken(`cannot be unpacked (${(error as Error).message})`);
  }
  if (bytes.length !== count * 4) throw broken(`has ${bytes.length / 4} tiles where its size says ${count}`);
  return new Uint32Array(count).map((_, i) => bytes.readUInt32LE(i * 4));
}
