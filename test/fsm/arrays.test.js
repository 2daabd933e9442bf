import assert from "node:assert/strict";
import { mix, packedArray, viewAs } from "../../dist/src/fsm/internal.js";

const TYPES = [Uint8Array, Int16Array, Int32Array, Float64Array];

describe("packed arrays", () => {
  it("start as zeros and never overlap, whatever their types and lengths", () => {
    const arrays = Array.from({ length: 2000 }, (_, n) => {
      const length = (mix(1, n) >>> 0) % (n % 10 === 0 ? 3000 : 40);
      const array = packedArray(TYPES[(mix(2, n) >>> 0) % TYPES.length], length);
      assert.deepEqual([...array], Array(length).fill(0));
      return array.fill(1 + (n % 250));
    });
    arrays.forEach((array, n) => assert.deepEqual([...array], Array(array.length).fill(1 + (n % 250))));
    assert.ok(new Set(arrays.map(({ buffer }) => buffer)).size < arrays.length / 4);
  });

  it("are read as another type without their neighbours", () => {
    const [, words] = [1, 2, 3].map((value) => packedArray(Int32Array, 2).fill(value * 0x01010101));
    assert.deepEqual([...viewAs(Uint8Array, words)], Array(8).fill(2));
  });
});
