import assert from "node:assert/strict";
import { join } from "node:path";
import { loadMachine } from "tickstate/content";
import { write } from "../support/files.js";

const load = (text) => loadMachine(join(write({ "m.yaml": `id: m\n${text}` }), "m.yaml"));

describe("An any transition with no test", () => {
  const states = "params: { low: false }\nstates: { a: { transitions: [{ to: b, when: low }] }, b: {}, c: {} }";
  const warningsOf = (any) => load(`any: ${any}\n${states}`).warnings.filter(({ message }) => /no test/.test(message));

  it("has a warning", () => {
    for (const any of ["[{ to: c }]", "[{ to: b, when: low }, { to: c }]", "[{ do: [{ set: { low: true } }] }]"]) {
      assert.deepEqual(
        warningsOf(any).map(({ line }) => line),
        [2],
        any,
      );
    }
  });

  it("has none as the last choice among all the states", () => {
    assert.deepEqual(warningsOf("[{ to: b, when: low }, { to: c, after: 1s }, { to: a }]"), []);
  });
});

describe("A guess at the action that goes to a point", () => {
  const entering = (action) => () => load(`states: { a: { enter: [${action}] }, b: {} }`);

  it("leads to moveTo", () => {
    for (const action of ["goTo", "{ goTo: { x: 1, y: 2 } }", "{ walkTo: door }", "{ goto: { x: 1, y: 2 } }"])
      assert.throws(entering(action), /To go to a point, write \{ moveTo: \{ x/, action);
  });

  it("leads to goto only if it names a state", () => {
    assert.throws(entering("{ goTo: b }"), /Did you mean "goto"/);
  });
});
