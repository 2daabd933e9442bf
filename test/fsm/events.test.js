import assert from "node:assert/strict";
import { defineMachine, Population } from "tickstate/fsm";

function one(definition, code, options) {
  const population = new Population(defineMachine({ id: "m", ...definition }, code), options);
  population.spawn();
  const step = (count = 1) => {
    for (let i = 0; i < count; i++) population.step();
    return population.states(0).join();
  };
  return { population, step, get: (name) => population.get(0, name), fire: (...args) => population.fire(0, ...args) };
}

const HIT = { hit: { damage: 0, source: 7 } };

describe("A trigger with data", () => {
  it("gets a round for each firing, in order, after the step's own and before Update", () => {
    const log = [];
    const note = { takes: "number", run: (_, value) => log.push(value) };
    const transitions = [{ on: "hit", do: [{ note: "hit.damage * 10 + hit.source" }] }, { do: [{ note: -1 }] }];
    const { step, fire, get } = one(
      { triggers: [HIT], states: { a: { transitions, update: [{ note: -2 }] } } },
      { actions: { note } },
    );
    fire("hit", { damage: 5, source: 1 });
    fire("hit", { damage: 3 });
    step();
    assert.deepEqual([log, get("hit.damage")], [[-1, 51, 37, -2], 3]);
  });

  it("is taken only by a transition on it, and is not asked about after a despawn", () => {
    const asked = [];
    const transitions = [
      { on: "hit", when: () => asked.push("hit") > 0 },
      { on: "kill", when: () => asked.push("kill") > 0, do: [(self) => self.despawn()] },
    ];
    const { population, fire } = one({ triggers: [HIT, { kill: {} }], states: { a: { transitions } } });
    for (const trigger of ["hit", "kill", "hit"]) fire(trigger);
    population.step();
    assert.deepEqual(asked, ["hit", "kill"]);
  });

  it("leaves the dead dead, and is gone if nothing takes it", () => {
    const { population, step, fire } = one({
      params: { hp: 0 },
      triggers: [HIT],
      any: [
        { to: "dead", when: "hp <= 0" },
        { to: "hurt", on: "hit" },
      ],
      states: { idle: {}, hurt: {}, dead: {} },
    });
    fire("hit");
    assert.equal(step(), "dead");
    population.set(0, "hp", 1);
    assert.equal(step(), "dead");
    fire("hit");
    assert.equal(step(), "hurt");
  });

  it("lets instant states settle, has 32 moves in each round, and ends with a despawn", () => {
    let rounds = 0;
    const count = (self) => ++rounds === 50 && self.despawn();
    const { population, fire } = one({
      triggers: [{ ping: {} }],
      states: {
        a: { transitions: [{ to: "b", on: "ping" }] },
        b: { instant: true, enter: [count], transitions: [{ to: "a" }] },
      },
    });
    for (let i = 0; i < 60; i++) fire("ping");
    population.step();
    population.spawn();
    population.step();
    assert.equal(rounds, 50);
  });

  it("fired in a step waits for the next, and more than 1,024 on itself is a fault", () => {
    const twice = [{ set: { seen: "seen + 1" } }, { fire: "ping" }, (self) => self.fire("ping")];
    const { step, fire, get } = one({
      params: { seen: 0 },
      triggers: [{ ping: {} }],
      states: { a: { transitions: [{ on: "ping", do: twice }] } },
    });
    fire("ping");
    step(10);
    assert.equal(get("seen"), 1023);
    assert.throws(() => step(), /more than 1024 triggers on itself/);
  });

  it("refuses a wrong field, and cannot be set", () => {
    const { population, fire } = one({ triggers: [HIT, "plain"], states: { a: {} } });
    assert.throws(() => fire("hit", { damag: 1 }), /no field "damag". Did you mean "damage"/);
    assert.throws(() => fire("hit", { damage: true }), /takes a finite number/);
    assert.throws(() => fire("hit", { damage: Infinity }), /takes a finite number/);
    assert.throws(() => fire("plain", { damage: 1 }), /no field "damage"/);
    assert.throws(() => population.set(0, "hit.damage", 1), /only a firing sets/);
    for (const [action, message] of [
      [{ fire: { hit: { damag: 1 } } }, /Unknown field of hit "damag"/],
      [{ fire: { hit: { damage: true } } }, /not a number/],
      [{ set: { "hit.damage": 1 } }, /only a firing sets/],
      [{ fire: { hit: { damage: "hit.sorce" } } }, /Did you mean "source"/],
    ]) {
      assert.throws(() => one({ triggers: [HIT], states: { a: { enter: [action] } } }), message);
    }
  });

  it("is named in the reason with its fields", () => {
    const { population, step, fire } = one({
      triggers: [HIT],
      states: { a: { transitions: [{ to: "b", on: "hit", when: "hit.damage > 2" }] }, b: {} },
    });
    const reasons = [];
    population.onTransition(({ reason }) => reasons.push(reason));
    fire("hit", { damage: 5 });
    step();
    assert.deepEqual(reasons, ["on hit (damage 5, source 7), hit.damage (5) > 2"]);
  });

  it("keeps its waiting firings through a reload, by the names of their fields", () => {
    const { population, step, fire, get } = one({ triggers: [HIT], states: { a: {} } });
    fire("hit", { damage: 5, source: 2 });
    population.redefine(
      defineMachine({ id: "m", triggers: [{ other: {} }, { hit: { angle: 9, source: 0 } }], states: { a: {} } }),
    );
    step();
    assert.deepEqual([get("hit.angle"), get("hit.source")], [9, 2]);
  });
});

describe("A kept trigger", () => {
  it("waits for ever without keeping its instance awake, and is used once", () => {
    const transitions = [{ on: "jump", when: "ready", do: [{ set: { jumps: "jumps + 1" } }] }];
    const { population, step, fire, get } = one({
      params: { ready: false, jumps: 0 },
      triggers: [{ jump: "kept" }],
      states: { a: { transitions } },
    });
    fire("jump");
    step(5);
    assert.ok(population.store.dueAt[0] > 1e9);
    population.restore({ ...population.snapshot(), tick: 2e9 });
    population.set(0, "ready", true);
    step(3);
    assert.equal(get("jumps"), 1);
  });
});

describe("A cooldown", () => {
  const states = {
    a: { transitions: [{ to: "b", after: "0.3s", cooldown: "3s" }] },
    b: { transitions: [{ to: "a" }] },
  };
  const entries = (population) => {
    const ticks = [];
    population.onTransition(({ to, tick }) => to === "b" && ticks.push(tick));
    return ticks;
  };

  it("holds a transition back wherever the machine goes", () => {
    const { population, step } = one({ states });
    const ticks = entries(population);
    step(200);
    assert.deepEqual(ticks, [9, 99, 189]);
  });

  it("is the reason of a transition that has no other", () => {
    const { population, step } = one({ states: { ...states, a: { transitions: [{ to: "b", cooldown: "3s" }] } } });
    const reasons = [];
    population.onTransition(({ reason }) => reasons.push(reason));
    step(9);
    assert.deepEqual(reasons, ["cooldown 3s is over", "always"]);
  });

  it("is known across a reload by its state, trigger and target", () => {
    const { population, step } = one({ states });
    const ticks = entries(population);
    step(20);
    const transitions = [{ to: "c", after: "9s", cooldown: "1s" }, ...states.a.transitions];
    population.redefine(defineMachine({ id: "m", states: { ...states, a: { transitions }, c: {} } }));
    step(100);
    assert.deepEqual(ticks, [9, 99]);
  });
});

describe("best", () => {
  it("goes to the highest score, the first on a tie, and does nothing if that is active", () => {
    const any = [{ best: { flee: "100 - hp", fight: "hp" } }, { to: "idle" }];
    const { population, step } = one({ params: { hp: 80 }, any, states: { idle: {}, fight: {}, flee: {} } });
    const reasons = [];
    population.onTransition(({ reason }) => reasons.push(reason));
    assert.equal(step(3), "fight");
    population.set(0, "hp", 50);
    assert.equal(step(3), "flee");
    assert.deepEqual(reasons, ["best of flee (20), fight (80)", "best of flee (50), fight (50)"]);
  });
});

describe("Functions", () => {
  const valueOf = (expression) =>
    one({ params: { x: -2.5, out: 0 }, states: { a: { enter: [{ set: { out: expression } }] } } }).get("out");

  it("work out what they say", () => {
    const expected = {
      "7 % 4 * 2": 6,
      "min(3, x, 1)": -2.5,
      "max(x, 1)": 1,
      "abs(x)": 2.5,
      "floor(x)": -3,
      "round(2.5)": 3,
      "clamp(x, 0, 5) + clamp(9, 0, 5)": 5,
    };
    assert.deepEqual(Object.fromEntries(Object.keys(expected).map((text) => [text, valueOf(text)])), expected);
  });

  it("give way to a guard of the same name", () => {
    assert.equal(
      one(
        { states: { a: { transitions: [{ to: "b", when: "min(1)" }] }, b: {} } },
        { guards: { min: () => true } },
      ).step(),
      "b",
    );
  });

  it("draw both ends of random, and only in actions", () => {
    const { step, get } = one({ params: { die: 0 }, states: { a: { update: [{ set: { die: "random(1, 6)" } }] } } });
    assert.deepEqual([...new Set(Array.from({ length: 99 }, () => step() && get("die")))].sort(), [1, 2, 3, 4, 5, 6]);
    assert.throws(() => one({ states: { a: { transitions: [{ when: "random(1, 6) > 3" }] } } }), /only in actions/);
  });

  it("cut at a comma by YAML get one error, which says to quote them", () => {
    const enter = [{ set: { hp: "clamp(hp + 30", 0: null, "100)": null } }];
    assert.throws(
      () => one({ params: { hp: 1 }, states: { a: { enter } } }),
      ({ problems }) => problems.length === 1 && /in quotes/.test(problems[0].remedy),
    );
  });
});

describe("A task", () => {
  const settled = () => new Promise(setImmediate);
  function saving() {
    const calls = [];
    const save = (input) => new Promise((resolve, reject) => calls.push({ ...input, resolve, reject }));
    const states = {
      saving: {
        enter: [{ set: { score: 3 } }],
        invoke: { task: "save", done: "saved", error: "failed" },
        transitions: [
          { to: "over", on: "saved" },
          { to: "retry", on: "failed" },
          { to: "saving", reenter: true, on: "again" },
        ],
      },
      over: {},
      retry: {},
    };
    return {
      calls,
      ...one(
        { params: { score: 0 }, triggers: [{ saved: { id: 0 } }, "failed", "again"], states },
        { tasks: { save } },
      ),
    };
  }

  it("starts with a copy of the params, and fires the fields that its trigger declares", async () => {
    const { calls, step, get } = saving();
    assert.deepEqual([step(3), calls.length, calls[0].params.score], ["saving", 1, 3]);
    calls[0].resolve({ id: 42, other: "x" });
    await settled();
    assert.deepEqual([step(), get("saved.id")], ["over", 42]);
  });

  it("that rejects or gives a wrong type fires error, and is reported", async () => {
    for (const [end, message] of [
      [({ reject }) => reject(new Error("no disk")), /task "save" .* "saving": no disk/],
      [({ resolve }) => resolve({ id: "x" }), /"saved.id" takes a finite number/],
    ]) {
      const { population, calls, step } = saving();
      const errors = [];
      population.onTaskError((error) => errors.push(error.message));
      end(calls[0]);
      await settled();
      assert.equal(step(), "retry");
      assert.match(errors.join(), message);
    }
  });

  it("is aborted by leaving, and its result is dropped even if it was already waiting", async () => {
    const { population, calls, step, fire } = saving();
    fire("again");
    step();
    calls[0].resolve({});
    await settled();
    assert.equal(step(), "saving");
    calls[1].resolve({});
    await settled();
    fire("again");
    assert.equal(step(2), "saving");
    population.despawn(0);
    assert.deepEqual(
      calls.map(({ signal }) => signal.aborted),
      [true, true, true],
    );
  });

  it("starts again after a restore, and goes on through a reload or a load", () => {
    const { population, calls } = saving();
    population.redefine(population.machine);
    population.load(0, population.save(0));
    assert.deepEqual(
      calls.map(({ signal }) => signal.aborted),
      [false],
    );
    population.restore(population.snapshot());
    assert.deepEqual(
      calls.map(({ signal }) => signal.aborted),
      [true, false],
    );
  });

  it("starts again if its state is left and entered in the tick in which it began", () => {
    const signals = [];
    const states = { a: { invoke: "work" }, b: { instant: true, transitions: [{ to: "a" }] } };
    const { population } = one({ states }, { tasks: { work: async ({ signal }) => signals.push(signal) } });
    population.goto(0, "b");
    assert.deepEqual(
      signals.map(({ aborted }) => aborted),
      [true, false],
    );
  });

  it("starts again if a load has undone its result", async () => {
    const { population, calls, step } = saving();
    const saved = population.save(0);
    calls[0].resolve({});
    await settled();
    population.load(0, saved);
    assert.deepEqual([step(), calls.length], ["saving", 2]);
  });

  describe("whose trigger has no data", () => {
    const tasks = { quick: async () => {}, slow: () => new Promise(() => {}) };
    const waits = (invoke, to) => ({ invoke, transitions: [{ to, on: "done" }] });

    it("does not hand its result to the next state", async () => {
      const states = { a: waits("quick", "over"), b: waits("slow", "over"), over: {} };
      const moved = one({ triggers: ["done"], states }, { tasks });
      const any = [{ to: "b", on: "skip" }];
      const outranked = one({ triggers: [{ done: "kept" }, "skip"], any, states }, { tasks });
      await settled();
      moved.population.goto(0, "b");
      outranked.fire("skip");
      assert.deepEqual([moved.step(3), outranked.step(3)], ["b", "b"]);
    });

    it("keeps its result when another region leaves a task with the same trigger", async () => {
      const regions = {
        left: { states: { a: waits("quick", "over"), over: {} } },
        right: { states: { b: { invoke: "slow" }, c: {} } },
      };
      const { population, step } = one({ triggers: ["done"], regions }, { tasks });
      await settled();
      population.goto(0, "c");
      assert.equal(step(), "over,c");
    });
  });

  it("is the remedy for an action, guard or behaviour that returns a promise", () => {
    const late = async () => assert.fail("unheard");
    const code = { actions: { late }, guards: { late }, behaviours: { late: { onUpdate: late } } };
    for (const a of [{ update: ["late"] }, { transitions: [{ when: "late()" }] }, { behaviour: "late" }]) {
      assert.throws(() => one({ states: { a } }, code).step(), /returned a promise.*invoke/);
    }
  });
});

describe("A saved instance", () => {
  const small = {
    params: { hp: 100, x: 0 },
    triggers: [HIT],
    tuning: { wait: 1 },
    states: { a: { transitions: [{ to: "b", after: "wait" }] }, b: {} },
  };

  it("is small, and carries the clock to a population of one", () => {
    const [server, client] = [one(small), one(small)];
    server.step(20);
    const saved = server.population.save(0);
    client.population.load(0, [...saved]);
    assert.ok(saved.byteLength < 200);
    assert.deepEqual([client.population.tick, client.step(9), client.step()], [20, "a", "b"]);
  });

  it("leaves the clock of a larger population, has as long to wait as it had, and holds no seed", () => {
    const { population, step } = one(small, {}, { seed: 123456 });
    population.spawn();
    step(20);
    const saved = population.save(0);
    step(50);
    population.load(0, saved);
    assert.deepEqual([population.tick, step(9), step(), saved.includes(123456)], [70, "a", "b", false]);
  });

  it("that does not fit is refused, and changes nothing", () => {
    const { population } = one(small);
    const [saved, before] = [population.save(0), population.snapshot()];
    assert.throws(() => population.load(0, one({ states: { a: {} } }).population.save(0)), /another definition/);
    assert.throws(() => population.load(0, saved.slice(0, -1)), /cut short/);
    assert.deepEqual(population.snapshot(), before);
  });
});
