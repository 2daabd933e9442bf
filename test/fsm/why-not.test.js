import assert from "node:assert/strict";
import fc from "fast-check";
import { defineMachine, Population } from "tickstate/fsm";
import { Driver, whyNot } from "../../dist/src/fsm/internal.js";
import {
  dataAction,
  dataCall,
  dataCondition,
  dataParams,
  dataScore,
  dataTrigger,
} from "../support/generated/arbitrary-data.js";
import { arbitraryMachine, stateNames } from "../support/generated/arbitrary-machine.js";
import { choice, forAll, pick, upTo } from "../support/generated/properties.js";

const declared = {
  params: { a: 0, b: 1, flag: false, ...dataParams },
  triggers: ["x", { y: "0.1s" }, { z: "kept" }, { hit: { damage: 1 } }, { ping: {} }, dataTrigger],
  tuning: { limit: 4 },
};
const guards = { chance: (self) => self.random() < 0.5, fails: () => assert.fail("It was asked.") };

function start(body, options) {
  const population = new Population(defineMachine({ id: "m", ...declared, ...body }, { guards }), options);
  population.onWarning(() => {});
  population.spawn();
  population.onFault(() => {});
  return population;
}
const withList = (...transitions) =>
  start({ states: { here: { transitions }, there: null, far: null } }, { tickRate: 10 });
const said = (population, params) =>
  whyNot(population, 0, params).map(({ outcome, why }) => [outcome, ...why].join(" | "));

describe("Why not", () => {
  for (const [transition, expected] of [
    [{ when: "a < limit and b > 2 and flag" }, "no | needs b (1) > 2 and flag"],
    [{ when: "not (flag or a == 0)" }, "no | needs not (a (0) == 0)"],
    [{ when: "flag or in(far)" }, "no | needs flag or in(far)"],
    [{ on: "x", after: "2s" }, "no | waits for the trigger x | 2.0s left on the timer"],
    [{ on: "hit", when: "hit.damage > 5" }, "no | waits for the trigger hit"],
    [{ when: "a == 0 and fails(b)" }, "maybe | asks code: fails(b (1))"],
    [{ when: guards.fails }, "maybe | asks code: fails()"],
    [{ when: "fails() and flag" }, "no | needs flag"],
    [{ to: { there: "a", far: "-b" } }, "no | no weight is above 0: there (0), far (-1)"],
    [{ to: undefined, pop: true }, "yes | nothing to pop to, so to the initial state here"],
    [{ to: undefined, best: { there: "a", far: "b" } }, "yes | far is the best of there (0), far (1)"],
  ]) {
    it(`says "${expected}"`, () => assert.deepEqual(said(withList({ to: "there", ...transition })), [expected]));
  }

  it("names a behaviour that may leave its state, and that has", () => {
    const waits = { onUpdate: (self) => (self.get("a") > 0 ? "there" : undefined) };
    const jumps = { onEnter: (self) => self.goto("far") };
    const states = {
      here: { behaviour: "waits", transitions: [{ to: "far", when: "flag" }] },
      there: { behaviour: "jumps" },
      far: { enter: [{ goto: "end" }] },
      end: null,
    };
    const population = new Population(
      defineMachine({ id: "m", ...declared, states }, { behaviours: { waits, jumps } }),
    );
    population.spawn();
    assert.deepEqual(said(population), [
      "no | needs flag",
      'maybe | asks code: the behaviour "waits" may choose any state',
    ]);
    assert.deepEqual(said(population, [["flag", true]]), ["yes", "no | here -> far leaves the state first"]);
    const reasons = [];
    population.onTransition(({ reason }) => reasons.push(reason));
    population.set(0, "a", 1);
    population.step();
    assert.deepEqual(reasons, [
      'chosen by the behaviour "waits", in onUpdate',
      'chosen by the behaviour "jumps", in onEnter',
      "goto",
    ]);
  });

  it("names what shuts a transition out", () => {
    const any = [
      { to: "here", when: "a == 0" },
      { to: "far", when: "b == 1" },
    ];
    const transitions = [{ to: "there" }, { to: "far" }];
    assert.deepEqual(said(start({ any, states: { here: { transitions }, there: null, far: null } })), [
      "there | here is already active, which shuts out the rest of this list",
      "no | shut out by m -> here, whose target is already active",
      "yes",
      "no | here -> there comes first",
    ]);
  });

  it("counts a cooldown down, reads the params that it is given, and knows a frozen instance", () => {
    const population = withList({ cooldown: "1s" }, { when: "a > 0", do: [{ set: { a: "0 / 0" } }] });
    population.step();
    population.step();
    assert.deepEqual(said(population, [["a", -7]]), ["no | 0.9s left on the cooldown", "no | needs a (-7) > 0"]);
    population.set(0, "a", 1);
    population.step();
    assert.deepEqual(said(population), Array(2).fill("no | the instance is frozen"));
  });

  const trigger = fc.constantFrom("x", "y", "z", "hit", "hit", "ping", "say");
  const machines = arbitraryMachine({
    declared,
    action: fc.oneof(
      dataAction,
      fc.constantFrom({ set: { a: "(a + 1) % 4" } }, { set: { flag: "not flag" } }, { fire: "x" }, { fire: "hit" }),
    ),
    condition: fc.oneof(
      dataCondition,
      fc.constantFrom(
        "a > 1",
        "-a <= -b",
        "not flag and b != 2",
        "a + b * 2 >= limit or flag",
        "clamp(a, 1, 2) % 2 == min(b, 3, floor(a / 2))",
        "round(a / b) < max(1, b)",
        "chance()",
        "flag and not chance() or a == 2",
        "hit.damage > 1",
      ),
    ),
    time: fc.constantFrom("0.1s", "0.3s", "0.1s..0.4s", "b"),
    trigger,
    score: fc.oneof(dataScore, fc.constantFrom("a", "b", "abs(a - 2)", "a / b", 1)),
    lists: { enter: 6, exit: 6, update: 6, physics: 0 },
  });
  const call = fc.oneof(
    { arbitrary: dataCall, weight: 2 },
    fc.tuple(fc.constant("fire"), trigger),
    fc.tuple(fc.constant("fire"), fc.constant("hit"), fc.record({ damage: fc.nat(3) })),
    fc.tuple(fc.constant("set"), fc.constantFrom("a", "b"), fc.nat(3)),
    fc.tuple(fc.constant("set"), fc.constant("flag"), fc.boolean()),
    fc.tuple(fc.constant("goto"), choice),
  );
  const cases = fc.record({ script: upTo(60, upTo(2, call)), definition: machines, seed: fc.nat() });

  it("agrees with what the next step does, and changes nothing", async () => {
    const counts = { yes: 0, maybe: 0, no: 0, there: 0 };
    await forAll(cases, 400, ({ script, definition, seed }) => {
      const population = start(definition, { seed, tickRate: 10 });
      const { store } = population;
      const taken = new Set();
      // An instant state that is entered in the step is tried again, which no verdict speaks of.
      let entered = [];
      population.onTransition((event) => entered.push(...event.entered));
      new Driver(population).onTake((_, { source, list, index }) => {
        if (!entered.includes(source.name) || !source.instant) taken.add(`${source.name} ${list} ${index}`);
      });
      const everything = () => structuredClone([population.save(0), store.dueAt, store.shared]);
      for (const calls of script) {
        for (const [name, first, second] of calls)
          population[name](0, name === "goto" ? pick(stateNames(definition), first) : first, second);
        if (population.faulted(0)) return;
        const before = everything();
        const verdicts = whyNot(population, 0);
        assert.deepEqual(everything(), before);
        taken.clear();
        entered = [];
        population.step();
        if (population.faulted(0)) return;

        const keyOf = ({ state, list, index }) => `${state} ${list} ${index}`;
        for (const verdict of verdicts) {
          const { outcome, state, why } = verdict;
          counts[outcome]++;
          assert.ok(outcome === "yes" || why.length > 0);
          if (outcome === "maybe") continue;
          if (outcome === "yes" && entered.includes(state) && store.model.statesByName.get(state).instant) continue;
          assert.equal(taken.has(keyOf(verdict)), outcome === "yes", JSON.stringify(verdict));
        }
        if (entered.length === 0) for (const key of taken) assert.ok(verdicts.map(keyOf).includes(key));
      }
    });
    assert.ok(Math.min(...Object.values(counts)) > 200 && counts.maybe < counts.yes, JSON.stringify(counts));
  });
});

describe("A transition's reason", () => {
  function reasons(population, steps = 1) {
    const heard = [];
    population.onTransition(({ reason }) => heard.push(reason));
    for (let step = 0; step < steps; step++) population.step();
    return heard;
  }

  for (const [transition, expected] of [
    [{ to: { there: 3, far: 3, here: "-b" } }, "drawn, 3 in 6"],
    [{ when: "not flag" }, "not flag"],
    [{ when: "flag or b > 0 and not (flag and a == 0)" }, "b (1) > 0 and not flag"],
    [{ when: "flag == false" }, "flag (false) == false"],
    [{ when: "flag or chance() or not flag" }, "not flag"],
    [{ to: undefined, revert: true }, "nothing to revert to, so to the initial state here"],
  ]) {
    it(`reads "${expected}"`, () => assert.deepEqual(reasons(withList({ to: "there", ...transition })), [expected]));
  }

  it("says where pop and revert lead", () => {
    const states = {
      here: { transitions: [{ revert: true, when: "flag" }, { push: "there" }] },
      there: { transitions: [{ pop: true, do: [{ set: { flag: true } }] }] },
    };
    assert.deepEqual(reasons(start({ states }), 3).slice(1), [
      "pop to here, the top of the stack",
      "flag, revert to there, the previous state",
    ]);
  });
});
