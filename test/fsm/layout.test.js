import assert from "node:assert/strict";
import { defineMachine, Population } from "tickstate/fsm";

const named = (prefix, count) => Array.from({ length: count }, (_, index) => `${prefix}${index}`);

/** Each way in which rows are copied, giving a population with the same instance 0. */
const COPIES = {
  "as it is": (population) => population,
  "after a reload": (population) => {
    population.redefine(defineMachine(population.machine.definition));
    return population;
  },
  "after a restore": (population) => {
    const fresh = new Population(population.machine);
    fresh.restore(population.snapshot());
    return fresh;
  },
  "after a load": (population) => {
    const fresh = new Population(population.machine);
    fresh.load(fresh.spawn(), population.save(0));
    return fresh;
  },
};

describe("A packed row", () => {
  for (const [when, copy] of Object.entries(COPIES)) {
    it(`holds a full stack of the last states, at each width of a link, ${when}`, () => {
      for (const count of [15, 16, 255, 256, 1000]) {
        const names = named("s", count);
        const pushed = names.slice(-9);
        const states = Object.fromEntries(names.map((name) => [name, {}]));
        for (const name of pushed) states[name] = { transitions: [{ pop: true, on: "back" }] };
        const any = pushed.map((name) => ({ push: name, on: name }));
        let population = new Population(defineMachine({ id: "m", triggers: ["back", ...pushed], any, states }));
        population.spawn();
        const after = (trigger) => {
          population.fire(0, trigger);
          population.step();
          return population.states(0)[0];
        };
        assert.deepEqual(pushed.map(after), pushed);
        population = copy(population);
        // The stack holds eight, and an empty one gives the initial state.
        assert.deepEqual(
          pushed.map(() => after("back")),
          [...pushed.slice(0, 8).reverse(), "s0"],
        );
      }
    });

    it(`keeps several words of flags apart, ${when}`, () => {
      const flags = named("f", 70);
      const params = Object.fromEntries(flags.map((name, index) => [name, index % 2 === 0]));
      const states = { a: { transitions: [{ to: "b", when: "f69 == f0 and not f68" }] }, b: {} };
      let population = new Population(defineMachine({ id: "m", params: { ...params, exact: 0.1 + 0.2 }, states }));
      population.spawn();
      flags.forEach((name, index) => population.set(0, name, index % 3 === 0));
      population = copy(population);
      population.step();
      assert.deepEqual(
        [...flags, "exact"].map((name) => population.get(0, name)),
        [...flags.map((_, index) => index % 3 === 0), 0.1 + 0.2],
      );
      assert.deepEqual(population.states(0), ["b"]);
    });
  }

  it("does not load one whose param was of the other type", () => {
    const [number, flag] = [
      { a: 0, b: true },
      { a: true, b: 0 },
    ].map((params) => new Population(defineMachine({ id: "m", params, states: { only: {} } })));
    assert.throws(() => flag.load(flag.spawn(), number.save(number.spawn())), /another definition/);
  });
});
