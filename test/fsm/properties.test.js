import assert from "node:assert/strict";
import fc from "fast-check";
import { defineMachine, Population } from "tickstate/fsm";
import {
  dataAction,
  dataCall,
  dataCondition,
  dataParams,
  dataScore,
  dataTrigger,
} from "../support/generated/arbitrary-data.js";
import { arbitraryMachine, outline, stateNames } from "../support/generated/arbitrary-machine.js";
import { choice, forAll, pick, sample, sometimes, upTo } from "../support/generated/properties.js";

const trigger = fc.constantFrom("x", "y", "z", "hit", "hit", "say");

const machines = arbitraryMachine({
  declared: {
    params: { a: 0, b: 1, flag: false, ...dataParams },
    triggers: ["x", { y: "0.1s" }, { z: "kept" }, { hit: { damage: 1, heavy: false } }, dataTrigger],
    tuning: { limit: 4, wait: 0.2 },
  },
  action: fc.oneof(
    dataAction,
    fc.constantFrom(
      { set: { a: "a + 1" } },
      { set: { a: 0, flag: "not flag" } },
      { fire: "x" },
      { fire: "y" },
      { fire: { hit: { damage: "a % 3" } } },
      { set: { b: "min(random(0, 3), hit.damage)" } },
    ),
  ),
  condition: fc.oneof(
    dataCondition,
    fc.constantFrom(
      "a > 1",
      "a <= b",
      "flag",
      "not flag and b != 2",
      "a + b * 2 >= limit or flag",
      "chance()",
      "hit.damage > 1 or hit.heavy",
    ),
  ),
  time: fc.constantFrom("0.1s", "0.3s", "0.1s..0.4s", "wait", "b"),
  trigger,
  score: fc.oneof(dataScore, fc.constantFrom("a", "b", "abs(a - 2)", 1)),
  invoke: fc.constant({ task: "never", done: "hit" }),
  lists: { enter: 6, exit: 6, update: 6, physics: 6 },
  behaviour: fc.constant("counter"),
  logged: true,
});

const call = fc.oneof(
  { arbitrary: dataCall, weight: 2 },
  fc.tuple(fc.constant("fire"), trigger),
  fc.tuple(fc.constant("fire"), fc.constant("hit"), fc.record({ damage: fc.nat(3), heavy: fc.boolean() })),
  fc.tuple(fc.constant("set"), fc.constantFrom("a", "b"), fc.nat(3)),
  fc.tuple(fc.constant("set"), fc.constant("flag"), fc.boolean()),
  fc.tuple(fc.constant("goto"), choice),
  fc.tuple(fc.constant("tune"), fc.constant("wait"), fc.constantFrom(0, 0.1, 0.2, 0.4)),
);

/** Each call is made before a step, and followed by some steps with none. */
const scripts = upTo(30, fc.record({ call, idle: fc.nat(8) }));

/** `past` is for an earlier instance, and `skipsSave` repeats over the ticks. */
const cases = fc.record({
  script: scripts,
  past: scripts,
  skipsSave: fc.array(sometimes(70), { minLength: 1 }),
  definition: machines,
  seed: fc.nat(),
});

class Counter {
  updates = 0;
  onUpdate(self) {
    if (++this.updates === 3) self.fire("x");
  }
}

/** The calls to make before each step. */
function callsByStep(script, names) {
  return script.flatMap(({ call, idle }) => [
    [call[0] === "goto" ? ["goto", pick(names, call[1])] : call],
    ...new Array(idle).fill([]),
  ]);
}

function setUp({ definition, seed, script, past, skipsSave }) {
  const machine = defineMachine(definition, {
    actions: { note: (self, text) => self.owner.push(text) },
    guards: { chance: (self) => self.random() < 0.2 },
    behaviours: { counter: Counter },
    tasks: { never: () => new Promise(() => {}) },
  });
  const create = () => {
    const population = new Population(machine, { seed });
    population.onFault(() => {});
    population.onWarning(() => {});
    return population;
  };
  const names = stateNames(definition);
  const root = outline(definition);
  return { root, create, skipsSave, script: [...callsByStep(script, names), []], past: callsByStep(past, names) };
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

const forAllMachines = (check) => forAll(cases, 200, (generated) => check(setUp(generated)));

describe("Generated machines", () => {
  it("are given scripts that move them, or their properties would show nothing", () => {
    const moves = sample(cases, 100).map(
      (generated) => history(setUp(generated)).filter((step) => step.startsWith('[["')).length,
    );
    assert.ok(moves.filter((count) => count > 10).length > 40, String(moves));
  });
});

describe("Any machine, under any script", () => {
  it("balances its entries and exits, and is always in a legal set of states", () =>
    forAllMachines(({ create, script, root }) => {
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
        const chosen = node.children.filter((child) => population.in(id, child.name));
        if (node.children.length > 0)
          assert.equal(chosen.length, !active ? 0 : node.parallel ? node.children.length : 1);
        node.children.forEach((child) => checkLegal(child, chosen.includes(child)));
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
    forAllMachines((setup) => {
      const awake = history(setup, (population) => (population.store.dueAt.fill(0), population));
      assert.deepEqual(history(setup), awake);
      const early = (population) => (
        population.store.mayHavePhysics[0] || population.scheduler.reschedule(0),
        population
      );
      assert.deepEqual(history(setup, early), awake);
    }));

  it("is not changed by a save and load at any tick", () =>
    forAllMachines((setup) => {
      const reloaded = history(setup, (population, tick, log) => {
        if (pick(setup.skipsSave, tick)) return population;
        const fresh = setup.create();
        fresh.restore(JSON.parse(JSON.stringify(population.snapshot())), { owner: () => log });
        return fresh;
      });
      assert.deepEqual(reloaded, history(setup));
    }));

  it("is not changed by being saved alone and loaded into another population at any tick", () =>
    forAllMachines((setup) => {
      const moved = history(setup, (population, tick, log) => {
        if (pick(setup.skipsSave, tick)) return population;
        const fresh = setup.create();
        const kept = log.length;
        fresh.spawn(log);
        log.length = kept;
        fresh.load(0, population.save(0));
        return fresh;
      });
      assert.deepEqual(moved, history(setup));
    }));

  it("is not changed by being redefined as itself", () =>
    forAllMachines((setup) => {
      const redefine = (population) => (population.faulted(0) || population.redefine(population.machine), population);
      assert.deepEqual(history(setup, redefine), history(setup));
    }));

  it("leaks nothing into the next instance with its id", () =>
    forAllMachines(({ create, script, past }) => {
      const [used, fresh] = [create(), create()];
      used.spawn([]);
      for (const calls of past) {
        advance(
          used,
          0,
          calls.filter(([method]) => method !== "tune"),
        );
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
    forAllMachines((setup) => {
      const first = (steps) => steps.map((step) => JSON.parse(step)[1].instances[0]);
      const crowded = history(setup, (population, tick) => (tick % 20 === 0 && population.spawn([]), population));
      assert.deepEqual(first(crowded), first(history(setup)));
    }));
});
