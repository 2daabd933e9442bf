import assert from "node:assert/strict";
import fc from "fast-check";
import { defineMachine, Population } from "tickstate/fsm";
import { arbitraryMachine } from "../support/generated/arbitrary-machine.js";
import { forAll, upTo } from "../support/generated/properties.js";

/** A host that does nothing. A population with one gives each due instance its whole step. */
const host = { ownerOf() {}, beforeStart() {}, beforeStep() {}, onDespawn() {} };

/** Values at, and just beside, the bounds of the conditions. */
const EDGES = [0, Number.MIN_VALUE, -Number.MIN_VALUE, 1, 2, 2 - Number.EPSILON, 2 + 2 * Number.EPSILON, 3];
const NUMBERS = [...EDGES, Infinity, -Infinity];

const machines = arbitraryMachine({
  declared: {
    params: { a: 0, b: 1, c: 2, d: 3, e: 0, on: false, off: true },
    triggers: ["x", { y: "kept" }, { hit: { heavy: false } }],
    tuning: { limit: 2, wait: 0.2 },
  },
  action: fc.constantFrom({ set: { a: 1 } }, { set: { on: "not on" } }, { fire: "x" }),
  condition: fc.constantFrom(
    ...["<", "<=", ">", ">=", "==", "!="].flatMap((sign) => [`a ${sign} limit`, `0 ${sign} b`]),
    "a < b",
    "a > 2 or b > 2 or c < 1",
    "a > 2 or b > 2 or c < 1 or d < 1 or e > 2",
    "on",
    "on or not off",
    "hit.heavy",
  ),
  time: fc.constantFrom("0.1s", "wait", "wait", "0.1s..0.2s"),
  trigger: fc.constantFrom("x", "y", "hit"),
  score: fc.constantFrom("a", 1),
  invoke: fc.constant({ task: "never" }),
  lists: { enter: 6, exit: 6, update: 6, physics: 1 },
  behaviour: fc.constant("idle"),
});

const number = fc.constantFrom(...NUMBERS);
const call = fc.oneof(
  { weight: 6, arbitrary: fc.tuple(fc.constant("set"), fc.constantFrom("a", "a", "b", "b", "c", "d", "e"), number) },
  fc.tuple(fc.constant("set"), fc.constantFrom("on", "off"), fc.boolean()),
  fc.tuple(fc.constant("fire"), fc.constantFrom("x", "y", "hit")),
  fc.tuple(fc.constant("tune"), fc.constant("limit"), number),
  fc.tuple(fc.constant("tune"), fc.constant("wait"), fc.constantFrom(0, 0.1, 0.4)),
);

describe("A large population", () => {
  it("with most instances due, does what it would if each were stepped in full", () => {
    const cases = fc.record({ definition: machines, script: upTo(40, fc.record({ call, every: fc.nat(3) })) });
    return forAll(cases, 150, ({ definition, script }) => {
      const machine = defineMachine(definition, {
        behaviours: { idle: {} },
        tasks: { never: () => new Promise(() => {}) },
      });
      const [quick, full] = [{}, { host }].map((options) => {
        const population = new Population(machine, options);
        population.onFault(() => {});
        for (let id = 0; id < 32; id++) population.spawn();
        const dueAt = script.map(({ call: [method, ...rest], every }) => {
          if (method === "tune") population.tune(...rest);
          else for (let id = 0; id < 32; id += every + 1) population[method](id, ...rest);
          population.step();
          // A frozen one may be found to be so a little later.
          return Array.from({ length: 32 }, (_, id) => population.faulted(id) || population.store.dueAt[id]);
        });
        return { dueAt, snapshot: population.snapshot() };
      });
      assert.deepEqual(quick, full);
    });
  });

  for (const [what, count, options] of [
    ["alone", 140_000, {}],
    ["with a host", 10_000, { host }],
  ]) {
    it(`${what}, steps in the order of ids, and comes to those that an action wakes further on`, () => {
      const log = [];
      const deeds = {
        100: () => [50, 101, 150, count - 1].forEach((id) => population.set(id, "go", true)),
        150: () => population.despawn(200),
        300: () => population.set(250, "go", true),
        [count - 50]: () => population.tune("all", true),
      };
      const arrive = ({ id }) => (log.push(id), deeds[id]?.());
      const states = { a: { transitions: [{ to: "b", when: "go or all" }] }, b: { enter: [arrive] } };
      const machine = defineMachine({ id: "m", params: { go: false }, tuning: { all: false }, states });
      const population = new Population(machine, options);
      for (let id = 0; id < count; id++) population.spawn();
      population.step();
      const later = Array.from({ length: 70 }, (_, index) => 300 + 100 * index);
      for (const id of [100, 200, ...later, count - 50]) population.set(id, "go", true);
      population.step();
      const last = Array.from({ length: 50 }, (_, index) => count - 50 + index);
      assert.deepEqual(log, [100, 101, 150, ...later, ...last]);
    });
  }
});
