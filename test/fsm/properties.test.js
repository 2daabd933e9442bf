import assert from "node:assert/strict";
import fc from "fast-check";
import { defineMachine, Population } from "tickstate/fsm";
import { seeded } from "../support/random.js";
import { randomMachine, randomScript } from "../support/random-machine.js";

class Counter {
  updates = 0;
  onUpdate(self) {
    if (++this.updates === 3) self.fire("x");
  }
}

function setUp(seed) {
  const random = seeded(seed);
  const { definition, root, names } = randomMachine(random);
  const machine = defineMachine(definition, {
    actions: { note: (self, text) => self.owner.push(text) },
    guards: { chance: (self) => self.random() < 0.2 },
    behaviours: { counter: Counter },
  });
  const create = () => {
    const population = new Population(machine, { seed });
    population.onFault(() => {});
    return population;
  };
  return { random, root, names, create, script: randomScript(random, names, 80) };
}

function advance(population, id, calls) {
  for (const [method, ...rest] of calls) population[method](...(method === "tune" ? rest : [id, ...rest]));
  population.step();
  population.physics();
}

/** The log and the snapshot after each step. `between` may replace the population. */
function history({ create, script }, between = (population) => population) {
  const log = [];
  let population = create();
  const id = population.spawn(log);
  return script.map((calls, tick) => {
    advance(population, id, calls);
    population = between(population, tick, log);
    return JSON.stringify([log.splice(0), population.snapshot()]);
  });
}

const forRandomMachines = (check) =>
  fc.assert(
    fc.property(fc.integer(), (seed) => void check(setUp(seed))),
    { seed: 1, numRuns: 300 },
  );

describe("Any machine, under any script", () => {
  it("is given scripts that move it, or these tests would show nothing", () => {
    const moves = Array.from(
      { length: 50 },
      (_, seed) => history(setUp(seed)).filter((step) => step.startsWith('[["')).length,
    );
    assert.ok(moves.filter((count) => count > 10).length > 30, String(moves));
  });

  it("balances its entries and exits, and is always in a legal set of states", () =>
    forRandomMachines(({ create, script, root }) => {
      const population = create();
      const log = [];
      const id = population.spawn(log);
      const open = new Set();
      const readLog = () => {
        for (const entry of log.splice(0)) {
          assert.equal(open.has(entry.slice(1)), entry[0] === "-", entry);
          open[entry[0] === "+" ? "add" : "delete"](entry.slice(1));
        }
      };
      const checkLegal = (node, active) => {
        assert.equal(population.in(id, node.name), active);
        if (!population.faulted(id)) assert.equal(open.has(node.name), active);
        const chosen = node.children?.filter((child) => population.in(id, child.name)) ?? [];
        if (node.children) assert.equal(chosen.length, !active ? 0 : node.key === "states" ? 1 : node.children.length);
        node.children?.forEach((child) => checkLegal(child, chosen.includes(child)));
      };
      for (const calls of script) {
        advance(population, id, calls);
        readLog();
        checkLegal(root, true);
      }
      if (population.faulted(id)) return;
      population.despawn(id);
      assert.equal(log.at(-1), "-m");
      readLog();
      assert.equal(open.size, 0);
    }));

  it("does the same asleep as when it is evaluated in every step", () =>
    forRandomMachines((setup) => {
      const awake = history(setup, (population) => (population.store.dueAt.fill(0), population));
      assert.deepEqual(history(setup), awake);
      const early = (population) => (population.store.physical[0] || population.scheduler.reschedule(0), population);
      assert.deepEqual(history(setup, early), awake);
    }));

  it("is not changed by a save and load at any tick", () =>
    forRandomMachines((setup) => {
      const reloaded = history(setup, (population, _tick, log) => {
        if (setup.random.chance(0.7)) return population;
        const fresh = setup.create();
        fresh.restore(JSON.parse(JSON.stringify(population.snapshot())), { owner: () => log });
        return fresh;
      });
      assert.deepEqual(reloaded, history(setup));
    }));

  it("is not changed by being redefined as itself", () =>
    forRandomMachines((setup) => {
      const redefine = (population) => (population.faulted(0) || population.redefine(population.machine), population);
      assert.deepEqual(history(setup, redefine), history(setup));
    }));

  it("leaks nothing into the next instance with its id", () =>
    forRandomMachines(({ create, script, random, names }) => {
      const past = randomScript(random, names, 40).map((calls) => calls.filter(([method]) => method !== "tune"));
      const [used, fresh] = [create(), create()];
      used.spawn([]);
      for (const calls of past) {
        advance(used, 0, calls);
        fresh.step();
      }
      used.despawn(0);
      const logs = [used, fresh].map((population) => {
        const log = [];
        assert.equal(population.spawn(log), 0);
        for (const calls of script) advance(population, 0, calls);
        return [log, population.snapshot()];
      });
      assert.deepEqual(logs[0], logs[1]);
    }));

  it("draws the same however many others there are", () =>
    forRandomMachines((setup) => {
      const first = (steps) => steps.map((step) => JSON.parse(step)[1].instances[0]);
      const crowded = history(setup, (population, tick) => (tick % 20 === 0 && population.spawn([]), population));
      assert.deepEqual(first(crowded), first(history(setup)));
    }));
});
