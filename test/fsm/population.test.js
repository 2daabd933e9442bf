import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { defineMachine, extend, Population } from "tickstate/fsm";
import { loadMachine } from "tickstate/content";
import { fixture } from "../support/files.js";

const populate = (definition, code, options) =>
  new Population(defineMachine({ id: "m", ...definition }, code), options);
const steps = (population, count) => Array.from({ length: count }, () => population.step());

describe("A population", () => {
  it("runs exits innermost first, then do, then entries, then updates, with behaviours after their lists", () => {
    const log = [];
    const lists = (name) =>
      Object.fromEntries(["enter", "update", "physics", "exit"].map((list) => [list, [{ say: `${list} ${name}` }]]));
    const behaviour = Object.fromEntries(
      ["onEnter", "onUpdate", "onPhysics", "onExit"].map((hook) => [
        hook,
        (_, argument) => void log.push(`${hook} ${argument}`),
      ]),
    );
    const population = populate(
      {
        ...lists("m"),
        states: {
          a: { ...lists("a"), states: { a1: { ...lists("a1"), transitions: [{ to: "b", do: [{ say: "do" }] }] } } },
          b: { ...lists("b"), behaviour: { spy: 7 } },
        },
      },
      { actions: { say: (_, text) => log.push(text) }, behaviours: { spy: behaviour } },
    );
    const id = population.spawn();
    population.step();
    population.physics();
    population.despawn(id);
    assert.deepEqual(log, [
      ...["enter m", "enter a", "enter a1", "exit a1", "exit a", "do", "enter b", "onEnter 7"],
      ...[
        "update m",
        "update b",
        "onUpdate 7",
        "physics m",
        "physics b",
        "onPhysics 7",
        "exit b",
        "onExit 7",
        "exit m",
      ],
    ]);
  });

  it("evaluates arithmetic, comparisons and logic with the usual precedence", () => {
    const cases = {
      "1 + 2 * 3": 7,
      "(1 + 2) * 3": 9,
      "10 - 3 - 2": 5,
      "-x / 8": -0.5,
      "x > 3 and not (x >= 5)": true,
      "x == 4 || x < 0 && false": true,
      "(x != 4) == false": true,
      "500ms": 0.5,
    };
    for (const [text, value] of Object.entries(cases)) {
      const population = populate({
        params: { x: 4, out: typeof value === "boolean" ? false : 0 },
        enter: [{ set: { out: text } }],
      });
      assert.equal(population.get(population.spawn(), "out"), value, text);
    }
  });

  it("rounds times up to whole ticks at any rate", () => {
    for (const [after, tickRate, ticks] of [
      ["0.1s", 30, 3],
      ["0.1s", 60, 6],
      ["1.1s", 50, 55],
      ["10ms", 30, 1],
      ["2 s", 30, 60],
    ]) {
      const population = populate({ states: { a: { transitions: [{ to: "b", after }] }, b: null } }, {}, { tickRate });
      const id = population.spawn();
      while (population.in(id, "a")) population.step();
      assert.equal(population.tick, ticks, after);
    }
  });

  it("draws ranges evenly over their ticks, and weights in proportion", () => {
    const population = populate({
      states: { a: { transitions: [{ to: { b: 3, c: 1, d: 0 }, after: "0.1s..0.2s" }] }, b: null, c: null, d: null },
    });
    const counts = {};
    population.onTransition(({ to, tick }) => [to, tick].forEach((key) => (counts[key] = (counts[key] ?? 0) + 1)));
    for (let i = 0; i < 4000; i++) population.spawn();
    steps(population, 10);
    const expected = { 3: 1000, 4: 1000, 5: 1000, 6: 1000, b: 3000, c: 1000 };
    assert.deepEqual(Object.keys(counts).sort(), Object.keys(expected));
    for (const key in expected) assert.ok(Math.abs(counts[key] - expected[key]) < 100, JSON.stringify(counts));
  });

  it("forgets the oldest of more than eight pushes", () => {
    const names = Array.from({ length: 11 }, (_, i) => `s${i}`);
    const population = populate({
      triggers: [...names, "back"],
      any: names.map((name) => ({ push: name, on: name })),
      states: Object.fromEntries(names.map((name) => [name, { transitions: [{ pop: true, on: "back" }] }])),
    });
    const id = population.spawn();
    const after = (trigger) => (population.fire(id, trigger), population.step(), population.states(id)[0]);
    names.slice(1).forEach(after);
    assert.equal(
      names
        .slice(2)
        .map(() => after("back"))
        .join(" "),
      "s9 s8 s7 s6 s5 s4 s3 s2 s0",
    );
  });

  it("lets another instance see a trigger fired by an action in the next step, whatever their order", () => {
    const population = populate({
      params: { caller: false },
      triggers: ["call"],
      states: {
        a: {
          transitions: [
            { to: "b", on: "call" },
            { to: "b", when: "caller", do: [() => [0, 2].forEach((id) => population.fire(id, "call"))] },
          ],
        },
        b: null,
      },
    });
    const ids = [false, true, false].map((caller) => population.spawn(undefined, { caller }));
    assert.deepEqual(
      [1, 2].map(() => (population.step(), ids.flatMap((id) => population.states(id)).join(""))),
      ["aba", "bbb"],
    );
  });

  it("lets an action spawn others and despawn itself", () => {
    const split = (self) => (Array.from({ length: 20 }, () => population.spawn()), self.despawn());
    const population = populate({ states: { a: { transitions: [{ to: "b" }] }, b: { enter: [split] } } });
    population.spawn();
    population.step();
    assert.deepEqual([population.size, population.has(0), population.states(20)], [20, false, ["a"]]);
  });

  it("takes a goto for another instance at the end of the step, whatever their order and however long the chain", () => {
    const passOn = (self) =>
      [self.id - 1, self.id + 1].filter((id) => population.has(id)).forEach((id) => population.goto(id, "alert"));
    const population = populate({
      triggers: ["see"],
      states: {
        calm: { transitions: [{ to: "alert", on: "see" }] },
        alert: { enter: [passOn], transitions: [{ to: "attack" }] },
        attack: null,
      },
    });
    const ids = Array.from({ length: 5000 }, () => population.spawn());
    population.fire(2500, "see");
    population.step();
    assert.deepEqual(new Set(ids.flatMap((id) => population.states(id))), new Set(["alert"]));
  });

  it("freezes instances that move each other without end", () => {
    const flip = (self) =>
      population.has(1) && population.goto(1 - self.id, population.in(1 - self.id, "a") ? "b" : "a");
    const population = populate({ states: { start: null, a: { enter: [flip] }, b: { enter: [flip] } } });
    [0, 1].forEach(() => population.spawn());
    assert.throws(() => population.goto(0, "a"), /others moved it more than 32 times/);
  });

  it("runs nothing but the exits once an instance has despawned itself, and those of a frozen one too", () => {
    const log = [];
    const population = populate({
      update: [() => log.push("update")],
      exit: [() => log.push("exit")],
      states: { a: { transitions: [{ to: "b" }] }, b: { enter: [(self) => self.owner(self)] } },
    });
    population.spawn((self) => self.despawn());
    const frozen = population.spawn(() => assert.fail("broken"));
    assert.throws(() => population.step(), /broken/);
    population.despawn(frozen);
    assert.deepEqual([log, population.size], [["exit", "exit"], 0]);
  });

  it("throws a listener's error once all have been stepped, and freezes nobody for it", () => {
    const population = populate({ states: { a: { transitions: [{ to: "b" }] }, b: null } });
    const ids = [population.spawn(), population.spawn()];
    population.onTransition(() => assert.fail("in a listener"));
    assert.throws(() => population.step(), /in a listener/);
    assert.deepEqual(
      ids.map((id) => [population.faulted(id), population.in(id, "b")]),
      [
        [false, true],
        [false, true],
      ],
    );
  });

  it("forgets an instance's listeners when a despawn or a restore takes it away", () => {
    const population = populate({ states: { a: { transitions: [{ to: "b" }] }, b: null } });
    const empty = population.snapshot();
    for (const remove of [() => population.despawn(0), () => population.restore(empty)]) {
      population.onTransition(() => assert.fail("heard"), population.spawn());
      remove();
      population.spawn();
      population.step();
      assert.deepEqual(population.states(0), ["b"]);
      population.despawn(0);
    }
  });

  it("gives a class behaviour fresh fields at every entry, from a pool", () => {
    let made = 0;
    class Wait {
      ticks = 0;
      constructor() {
        made++;
      }
      onUpdate() {
        assert.equal(this.extra, this.ticks > 0 ? true : undefined);
        this.extra = true;
        if (++this.ticks === 3) return "b";
      }
    }
    const population = populate(
      { states: { a: { behaviour: "wait" }, b: { behaviour: "back" } } },
      { behaviours: { wait: Wait, back: { onUpdate: () => "a" } } },
    );
    const id = population.spawn();
    const before = made;
    assert.equal(Array.from({ length: 8 }, () => (population.step(), population.states(id))).join(""), "aabaaaba");
    assert.equal(made, before);
  });

  it("tells the previous state and the time in a state", () => {
    const population = populate({ states: { calm: { states: { idle: null, walk: null } }, angry: null } });
    const id = population.spawn();
    assert.equal(population.previous(id), undefined);
    steps(population, 15);
    population.goto(id, "walk");
    steps(population, 15);
    assert.deepEqual(
      [population.previous(id), population.timeIn(id), population.timeIn(id, "calm"), population.timeIn(id, "angry")],
      ["idle", 0.5, 1, 0],
    );
    population.goto(id, "angry");
    assert.equal(population.previous(id), "calm");
  });

  it("tells listeners the reason, with the values as they were when it chose", () => {
    const population = populate({
      params: { distance: 999 },
      tuning: { sight: 200 },
      states: {
        patrol: { exit: [{ set: { distance: 0 } }], transitions: [{ to: "chase", when: "distance < sight" }] },
        chase: null,
      },
    });
    const [id, other] = [population.spawn(), population.spawn()];
    const [transitions, params] = [[], []];
    population.onTransition((event) => transitions.push(event), id);
    const stop = population.onParam(({ from, to }) => params.push([from, to]));
    population.set(id, "distance", 180);
    stop();
    population.set(other, "distance", 180);
    population.step();
    assert.deepEqual(params, [[999, 180]]);
    assert.deepEqual(transitions, [
      {
        ...{ id, tick: 1, from: "patrol", to: "chase", exited: ["patrol"], entered: ["chase"] },
        reason: "distance (180) < sight (200)",
        transition: { state: "patrol", list: "transitions", index: 0 },
        values: { distance: 180, sight: 200 },
      },
    ]);
  });

  it("freezes an instance that throws, steps the others, and then throws if nobody listens", () => {
    const population = populate({
      states: { a: { transitions: [{ to: "b", do: [(self) => self.owner.missing.field] }] }, b: null },
    });
    const [bad, good] = [population.spawn({}), population.spawn({ missing: {} })];
    assert.throws(() => population.step(), /Instance 0 of "m" is frozen in state "a".*Moves: a -> b/);
    population.step();
    assert.deepEqual([population.faulted(bad), population.states(bad), population.states(good)], [true, ["a"], ["b"]]);
  });

  it("refuses wrong names, types and ids with the cause", () => {
    const population = populate({ params: { hp: 1 }, triggers: ["hit"], states: { idle: null } });
    const id = population.spawn();
    assert.throws(() => population.set(id, "hpp", 1), /no param "hpp". Did you mean "hp"/);
    assert.throws(() => population.set(id, "hp", NaN), /takes a number, not NaN/);
    assert.throws(() => population.set(id, "hp", true), /takes a number, not true/);
    assert.throws(() => population.fire(id, "constructor"), /no trigger/);
    assert.throws(() => population.states(7), /no instance 7/);
  });

  it("keeps params and states by name when it is redefined, or goes to the nearest parent's initial state", () => {
    const before = {
      params: { hp: 1, gone: 0 },
      tuning: { kept: 1, changed: 1 },
      states: { top: null, calm: { states: { idle: null, walk: null, nap: null } } },
    };
    const population = populate(before);
    const ids = ["walk", "nap"].map((state) => {
      const id = population.spawn(undefined, { hp: 7 });
      population.goto(id, state);
      return id;
    });
    population.tune("kept", 5);
    population.tune("changed", 5);
    steps(population, 30);
    const states = { top: null, calm: { states: { fresh: { enter: [{ set: { added: 9 } }] }, walk: null } } };
    population.redefine(
      defineMachine({ id: "m", params: { added: 3, hp: 1 }, tuning: { kept: 1, changed: 2 }, states }),
    );
    const read = (id) => [
      ...population.states(id),
      population.timeIn(id),
      population.get(id, "hp"),
      population.get(id, "added"),
    ];
    assert.deepEqual(ids.map(read), [
      ["walk", 1, 7, 3],
      ["fresh", 0, 7, 9],
    ]);
    assert.deepEqual([population.tuning("kept"), population.tuning("changed")], [5, 2]);
  });
});

describe("A variant", () => {
  const base = {
    id: "base",
    params: { hp: 10 },
    triggers: ["hit"],
    any: [{ to: "dead", when: "hp <= 0" }],
    states: { idle: { enter: ["wave"] }, dead: null },
  };

  it("merges by name, keeps the base's code, and leaves the base as it was", () => {
    const waved = [];
    const copy = structuredClone(base);
    const variant = extend(defineMachine(base, { actions: { wave: () => waved.push(1) } }), {
      ...{ id: "variant", params: { fear: 0 }, any: ["inherited", { to: "flee", on: "hit" }] },
      states: { idle: { enter: [{ set: { fear: 1 } }, "inherited"] }, flee: null },
    });
    const population = new Population(variant);
    const id = population.spawn();
    assert.deepEqual([population.get(id, "fear"), waved], [1, [1]]);
    population.fire(id, "hit");
    population.step();
    assert.deepEqual(population.states(id), ["flee"]);
    population.set(id, "hp", 0);
    population.step();
    assert.deepEqual(population.states(id), ["dead"]);
    assert.deepEqual(base, copy);
  });

  it("keeps a new empty state through JSON, in which recordings, saves and clients get a machine", () => {
    const variant = JSON.parse(JSON.stringify(extend(base, { states: { flee: null, idle: null } })));
    assert.deepEqual(variant.states, { ...base.states, flee: null });
  });

  it("replaces a list that does not say inherited", () => {
    assert.deepEqual(extend(base, { any: [] }).any, []);
  });
});

describe("A snapshot", () => {
  const stored = () => JSON.parse(readFileSync(fixture("snapshot-format-1.json"), "utf8"));
  const restored = () => {
    const population = new Population(loadMachine(fixture("snapshot-machine.yaml")));
    population.restore(stored());
    return population;
  };

  it("of format 1 opens whole, and goes on as it would have", () => {
    const population = restored();
    assert.deepEqual(population.snapshot(), stored());
    steps(population, 29);
    assert.deepEqual(
      [0, 2].map((id) => population.states(id)),
      [["toilet"], ["call"]],
    );
    steps(population, 30);
    assert.deepEqual(
      [0, 2].map((id) => population.states(id)),
      [["carry"], ["fetch"]],
    );
    assert.equal(population.spawn(), 1);
  });

  it("keeps infinity", () => {
    const population = populate({ params: { far: Infinity } });
    population.spawn();
    population.restore(JSON.parse(JSON.stringify(population.snapshot())));
    assert.equal(population.get(0, "far"), Infinity);
  });

  for (const [reason, damage] of Object.entries({
    "has format 2": (snapshot) => (snapshot.format = 2),
    'of the machine "other"': (snapshot) => (snapshot.machine = "other"),
    "tick rate is 60": (snapshot) => (snapshot.tickRate = 60),
    'no state "gone"': (snapshot) => (snapshot.instances[1].active.gone = 0),
    "cannot be active together": (snapshot) => (snapshot.instances[1].active.toilet = 0),
    'param "energy" is missing': (snapshot) => delete snapshot.instances[1].params.energy,
    "takes a number": (snapshot) => (snapshot.instances[1].params.energy = null),
    "listed twice": (snapshot) => snapshot.instances.push(snapshot.instances[0]),
    "not a whole number": (snapshot) => (snapshot.instances[1].id = 1e12),
    "not a snapshot": (snapshot) => delete snapshot.instances,
  })) {
    it(`that does not fit (${reason}) is refused, and the population is left as it was`, () => {
      const population = restored();
      population.step();
      const [before, snapshot] = [population.snapshot(), stored()];
      damage(snapshot);
      assert.throws(
        () => population.restore(snapshot),
        (error) => error.message.includes(reason),
      );
      assert.deepEqual(population.snapshot(), before);
    });
  }
});
