import assert from "node:assert/strict";
import { join } from "node:path";
import { loadMachine } from "tickstate/content";
import { write } from "../../support/files.js";

describe("An expression that YAML cannot read without quotes", () => {
  for (const action of ["{ set: { bag[w]: 1 } }", "{ set: { n: deck[0] } }", "{ set: { n: n > 0 ? 1 : 2 } }"]) {
    it(`is named as such: ${action}`, () => {
      const file = join(write({ "m.yaml": `id: m\nenter: [${action}]\n` }), "m.yaml");
      assert.throws(() => loadMachine(file), /m.yaml:2: .* of this expression for its own. Put it in double quotes/);
    });
  }
});
