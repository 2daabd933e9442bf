import assert from "node:assert/strict";
import fc from "fast-check";
import { RefSet } from "../../dist/src/game/replication/ref-set.js";
import { forAll, upTo } from "../support/generated/properties.js";

const ref = fc.oneof(fc.integer({ min: 1, max: 60 }), fc.integer({ min: 1, max: 0x7ffefefe }));
const round = fc.tuple(fc.uniqueArray(ref, { maxLength: 70, size: "max" }), upTo(60, ref));

describe("A set of refs", () => {
  it("answers as a Set does, however it was filled before", () =>
    forAll(upTo(4, round), 100, (rounds) => {
      const set = new RefSet();
      for (const [refs, deleted] of rounds) {
        const plain = new Set(refs);
        set.fill(refs);
        for (const one of deleted) assert.equal(set.delete(one), plain.delete(one));
        for (const one of [...refs, ...deleted]) assert.equal(set.has(one), plain.has(one));
      }
    }));
});
