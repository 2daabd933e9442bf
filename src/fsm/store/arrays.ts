type Numbers = Int8Array | Uint8Array | Int16Array | Int32Array | Float64Array;

interface ArrayType<T extends Numbers> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

/** A block lives as long as any array in it, so it is small. */
const BLOCK_BYTES = 8192;
const MAX_PACKED_BYTES = 1024;

let block = new ArrayBuffer(0);
let used = 0;

/**
 * An array of zeros. Small ones are packed side by side in the order in which they are made, so that all those of a player
 * or of a small pool take a few lines of the cache. Its `buffer` may therefore hold others.
 */
export function packedArray<T extends Numbers>(Type: ArrayType<T>, length: number): T {
  const bytes = length * Type.BYTES_PER_ELEMENT;
  if (bytes === 0 || bytes > MAX_PACKED_BYTES) return new Type(new ArrayBuffer(bytes), 0, length);
  if (used + bytes > block.byteLength) [block, used] = [new ArrayBuffer(BLOCK_BYTES), 0];
  const array = new Type(block, used, length);
  used += 8 * Math.ceil(bytes / 8);
  return array;
}

/** The same bytes, read as another type. */
export function viewAs<T extends Numbers>(Type: ArrayType<T>, { buffer, byteOffset, byteLength }: Numbers): T {
  return new Type(buffer as ArrayBuffer, byteOffset, Math.floor(byteLength / Type.BYTES_PER_ELEMENT));
}

export function copiedInto<T extends Numbers>(larger: T, old: ArrayLike<number>): T {
  larger.set(old);
  return larger;
}
