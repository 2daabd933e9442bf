import assert from "node:assert/strict";
import fc from "fast-check";
import { Animator } from "../support/editors/animator.js";
import { choice, forAll, pick, sometimes, upTo } from "../support/generated/properties.js";
import { clipText, guidOf, HEADER, metaOf, motionOf, unityProject } from "../support/editors/unity.js";
import { CONTROLLER, imported, oneLayer, ends } from "./imported.js";

describe("An imported Animator controller", () => {
  it("has the parameters' defaults, and keeps a trigger until a transition uses it", () => {
    const params = { Speed: 0.5, Lives: { int: 3 }, Armed: true, Hit: "trigger", Wake: "set trigger" };
    const states = {
      Hurt: { go: [{ to: "Idle", if: ["Lives == 2"] }] },
      Asleep: { go: [{ to: "Idle", if: ["Wake"] }] },
      Idle: { go: [{ to: "Hurt", if: ["Hit", "!Armed", "Speed < 1"] }] },
    };
    const hero = imported(oneLayer(params, { states, start: "Asleep" }));
    assert.deepEqual(hero.machine.definition.params, { Speed: 0.5, Lives: 3, Armed: true });
    assert.deepEqual([hero.states, hero.step(), hero.step({ Hit: true }, 50)], ["Asleep", "Idle", "Idle"]);
    assert.deepEqual([hero.step({ Armed: false }), hero.step({ Lives: 2 }), hero.step()], ["Hurt", "Idle", "Idle"]);
    assert.deepEqual([hero.warnings, hero.machine.warnings], [[], []]);
  });

  it("passes over an Any State transition that may not return to its state, and restarts by one that may", () => {
    const any = [
      { to: "In Air", if: ["Falling"], self: false },
      { to: "Hurt", if: ["Hit"] },
    ];
    const hero = imported(
      oneLayer({ Falling: false, Hit: "trigger" }, { any, states: { Idle: {}, "In Air": {}, Hurt: {} } }),
    );
    assert.deepEqual([hero.step({ Falling: true }, 3), hero.time()], ["In Air", 0.2]);
    assert.deepEqual([hero.step({ Hit: true }), hero.step({ Falling: false }, 3)], ["Hurt", "Hurt"]);
    assert.deepEqual([hero.step({ Hit: true }), hero.time()], ["Hurt", 0]);
  });

  it("takes the first transition that holds, never a muted one, and only solo ones where there are any", () => {
    const on = (to, more) => ({ to, if: ["Go"], ...more });
    const first = (...go) => imported(oneLayer({ Go: true }, { states: { Idle: { go }, A: {}, B: {}, C: {} } })).step();
    assert.equal(first(on("B"), on("A")), "B");
    assert.equal(first(on("A", { mute: true }), on("B")), "B");
    assert.equal(first(on("A"), on("B", { solo: true, mute: true }), on("C", { solo: true })), "C");
  });

  it("goes through Entry and Exit within one step, and they see the trigger that led there", () => {
    const Combo = {
      states: { Jab: { go: [{ to: "Exit", if: ["Stop"] }] }, Kick: { go: [{ to: "Exit", if: ["Stop"] }] } },
      entry: [{ to: "Kick", if: ["Attack", "Power > 1"] }],
      leave: [{ to: "Rest", if: ["Power > 1"] }],
    };
    const states = { Idle: { go: [{ to: "Combo", if: ["Attack"] }] }, Rest: {} };
    const hero = imported(oneLayer({ Power: 0, Attack: "trigger", Stop: "trigger" }, { states, groups: { Combo } }));
    assert.deepEqual([hero.step({ Attack: true }), hero.step({ Stop: true })], ["Jab", "Idle"]);
    assert.deepEqual([hero.step({ Attack: true, Power: 2 }), hero.step({ Stop: true })], ["Kick", "Rest"]);
  });

  it("starts a layer in its default state, and tries its Entry only after an Exit", () => {
    const states = { Armed: {}, Idle: { go: [{ to: "Exit", if: ["Out"] }] } };
    const entry = [{ to: "Armed", if: ["Sword"] }];
    const hero = imported(oneLayer({ Sword: true, Out: "trigger" }, { states, entry, start: "Idle" }));
    assert.deepEqual([hero.states, hero.step(), hero.step({ Out: true })], ["Idle", "Idle", "Armed"]);
    assert.match(hero.warnings[0], /Entry transitions only after an Exit: "Base Layer"/);
  });

  it("has a region for each layer, in order, and all see a trigger", () => {
    const waits = (to) => ({ states: { Idle: { go: [{ to, if: ["Hit"] }] }, [to]: {} } });
    const layers = { Legs: waits("Fall"), Face: { synced: 0 }, Spare: {}, Arms: waits("Drop") };
    const hero = imported({ params: { Hit: "trigger" }, layers });
    assert.deepEqual(
      [hero.states, hero.step({ Hit: true })],
      ["Idle, Face, Spare, Arms.Idle", "Fall, Face, Spare, Drop"],
    );
    assert.match(hero.warnings.join("\n"), /"Idle" is "Arms.Idle"[^]*Synced layers.*"Face"[^]*weights/);
  });

  it("makes a flag of a trigger that a transition needs beside another", () => {
    const states = { Idle: { go: [{ to: "Both", if: ["A", "B"] }] }, Both: { go: [{ to: "Idle", if: ["B"] }] } };
    const hero = imported(oneLayer({ A: "trigger", B: "trigger" }, { states }));
    assert.deepEqual([hero.step({ A: true }), hero.step({ B: true }), hero.step()], ["Idle", "Both", "Both"]);
    assert.match(hero.warnings[0], /boolean params: "B"/);
  });

  it("does as the rules of an Animator say, step by step, for any controller", () => {
    const tests = ["A", "!A", "N > 1", "N < 2", "N == 1", "N != 0", "T", "T", "U"];
    const transition = fc.record({
      to: choice,
      if: upTo(2, fc.constantFrom(...tests)),
      exit: sometimes(35, fc.constantFrom(0, 0.5, 1, 2.5)),
      self: fc.boolean(),
      mute: sometimes(8),
      solo: sometimes(8),
    });
    const list = upTo(3, transition);
    const state = fc.record({
      clip: fc.constantFrom(0.4, 1),
      loops: fc.boolean(),
      speed: fc.constantFrom(1, 2),
      go: list,
    });
    const group = fc.record({ states: fc.tuple(state, state), entry: list, leave: list, start: choice });
    const input = fc.record(
      { A: fc.boolean(), N: fc.nat(2), T: fc.constant(true), U: fc.constant(true) },
      { requiredKeys: [] },
    );
    const cases = fc.record({
      groups: fc.tuple(group, group, group),
      any: upTo(3, transition),
      inputs: fc.array(sometimes(50, input), { minLength: 40, maxLength: 40 }),
    });
    return forAll(cases, 100, ({ groups, any, inputs }) => {
      const stateNames = groups.flatMap((_, depth) => [`s${depth}a`, `s${depth}b`]);
      const aimed = (list, names) => list.map((go) => ({ ...go, to: pick(names, go.to) }));
      const everywhere = [...stateNames, "g0", "g1", "g2"];
      const build = (depth) => {
        const { states, entry, leave, start } = groups[depth];
        const inside = stateNames.slice(2 * depth);
        const own = states.map((one, i) => [inside[i], { ...one, go: aimed(one.go, [...everywhere, "Exit", "Exit"]) }]);
        return {
          states: Object.fromEntries(own),
          groups: depth < 2 ? { [`g${depth + 1}`]: build(depth + 1) } : {},
          start: pick(inside, start),
          entry: aimed(entry, [...inside, ...everywhere.slice(7 + depth)]),
          leave: aimed(leave, [...everywhere, "Exit"]),
        };
      };
      const params = { A: false, N: { int: 0 }, T: "trigger", U: "trigger" };
      const controller = { params, layers: { g0: { ...build(0), any: aimed(any, everywhere) } } };
      const [hero, animator] = [imported(controller), new Animator(controller, 10)];
      for (const [step, values] of inputs.entries()) {
        Object.assign(animator.values, values);
        animator.step();
        const expected = [animator.states[0], animator.layers[0].ticks / 10];
        assert.deepEqual([hero.step(values), hero.time()], expected, `Step ${step} of\n${hero.yaml}`);
      }
    });
  });
});

describe("An import", () => {
  it("keeps the names that it can, and lists the others", () => {
    const names = [
      "Hero",
      "Jump End",
      "攻撃",
      "__proto__",
      "true",
      "a: b #c, [d]",
      "7",
      "<<",
      'say "hi"\n',
      "Twin",
      "Twin",
    ];
    const go = (to) => [{ to, if: ["Vel Y > -1e-7", "!in", "grounded < 1", "distance < 1", "VelY < 1"], self: false }];
    const states = Object.fromEntries(
      names.map((name, i) => [`s${i}`, { name, go: go(`s${(i + 1) % names.length}`) }]),
    );
    const params = { "Vel Y": 0, VelY: 0, in: false, grounded: 0, distance: 0, "Big Hit": "trigger" };
    const any = names.map((_, i) => ({ to: `s${i}`, if: ["Big Hit"], self: false }));
    const hero = imported(oneLayer(params, { states, any }));
    const moved = ["7", "<<", "say 'hi' ", "Twin", "Twin 2"].map((name) => `Base Layer.${name}`);
    assert.deepEqual([hero.states, ...names.slice(1).map(() => hero.step())], [...names.slice(0, 6), ...moved]);
    assert.equal(hero.step({ "Big Hit": true }), "Hero");
    assert.deepEqual(Object.keys(hero.machine.definition.params), ["VelY_2", "VelY", "_in", "_grounded", "distance"]);
    assert.equal(hero.warnings[0].match(/" is "/g).length, 8);
    assert.match(hero.warnings[1], /the world reads or writes params of these names: "distance"/);
  });

  it("names once what it cannot carry over, and each transition that it leaves out", () => {
    const more = "\n  m_StateMachineBehaviours:\n  - {fileID: 114}";
    const extra = `--- !u!114 &114\nMonoBehaviour:\n  m_Script: {fileID: 11500000, guid: ${guidOf("Assets/Steps.cs")}, type: 3}\n`;
    const go = [{ to: "B" }, { to: "B", if: ["Gone"] }, { to: "B", if: ["Go > 1"] }, { to: "Lost", if: ["Go"] }];
    const states = {
      A: { more, clip: 1, go: [...go, { to: "B", exit: 1, blend: 1 }] },
      B: { more, go: [{ to: "A", exit: 1, blend: 1 }] },
    };
    const files = {
      ...metaOf("Assets/Steps.cs"),
      "Assets/Clips/Base Layer-A.anim": (text) => text.replace(" []", "\n  - time: 0\n    functionName: Step"),
    };
    const hero = imported({ ...oneLayer({ Go: true }, { states }), extra }, files);
    assert.equal(hero.stay(), 10);
    assert.match(
      hero.warnings[0],
      /no condition and no exit time.*missing parameter "Gone".*type of "Go".*leads to no state/,
    );
    assert.deepEqual(hero.warnings.slice(1), [
      'Behaviour scripts are not carried over: "Steps.cs".',
      'The animation events of these states are not carried over: "A".',
      "Blend times and interruptions are not carried over.",
    ]);
  });

  it("leaves out a transition into a sub-state machine with no states", () => {
    const Hollow = { entry: [{ to: "Done", if: ["Go"] }] };
    const Full = { states: { Act: { go: [{ to: "Hollow", exit: 1 }] }, Done: {} } };
    const hero = imported(oneLayer({ Go: false }, { groups: { Hollow, Full } }));
    assert.equal(hero.stay(), Infinity);
    assert.match(hero.warnings[0], /leads to no state/);
  });

  it("gives the same machine for a file from Windows, and for one from Unity 5.0", () => {
    const Air = { states: { Fall: { go: [{ to: "Exit", exit: 1 }] } }, leave: [{ to: "Land" }] };
    const controller = oneLayer({}, { states: { Idle: { go: [{ to: "Air", exit: 1 }] }, Land: {} }, groups: { Air } });
    const old = (text) => text.replace(/ {2}- (first: .*)\n {4}second:\n/, "    data:\n      $1\n      second:\n  ");
    const { yaml } = imported(controller);
    assert.match(yaml, /to: Land/);
    for (const edit of [(text) => `\ufeff${text.replaceAll("\n", "\r\n")}`, old])
      assert.equal(imported(controller, { [CONTROLLER]: edit }).yaml, yaml);
  });

  it("reads the numbers that are not finite", () => {
    const go = [{ to: "Done", if: ["Far > 1", "Near < Infinity"], blend: NaN }];
    const hero = imported({ ...ends({ go }), params: { Far: Infinity, Near: -Infinity } });
    assert.equal(hero.step(), "Done");
  });

  const withStates = (length) =>
    oneLayer({}, { states: Object.fromEntries(Array.from({ length }, (_, i) => [`s${i}`, {}])) });

  it("takes as many states as a machine may have", () => {
    assert.equal(imported(withStates(1000)).states, "s0");
  });

  const override = `${HEADER}--- !u!221 &1\nAnimatorOverrideController:\n  m_Name: A\n  m_Controller: ${motionOf("lost")}\n`;
  for (const [what, content, message] of [
    ["a binary file", Buffer.of(0, 0, 1, 200), /is binary.*Force Text/],
    ["a Git LFS pointer", "version https://git-lfs.github.com/spec/v1\n", /git lfs pull/],
    ["an empty file", "", /not a Unity Animator controller/],
    ["a clip", HEADER + clipText(1), /holds a Unity AnimationClip/],
    ["a file of Unity 4", `${HEADER}--- !u!1107 &1\nStateMachine:\n  m_Name: A\n`, /Unity 4.*save it/],
    ["an override without its controller", override, /override controller.*not found/],
    [
      "a merge conflict",
      (text) => text.replace("  m_Speed", "<<<<<<< ours\n  m_Speed"),
      /:\d+: error: A merge conflict/,
    ],
    ["a missing state", (text) => text.replace(/!u!1102 &-\d+/, "!u!1102 &5"), /AnimatorState .* is missing/],
    [
      "a damaged number",
      (text) => text.replace("m_Speed: 1", "m_Speed: 1,5"),
      /:\d+: error: .*m_Speed is missing or wrong/,
    ],
    ["deep nesting", (text) => text.replace("m_Speed: 1", `m_Speed: ${"[".repeat(5000)}`), /nest deeper/],
    ["no states", unityProject(oneLayer({}, {}))[CONTROLLER], /has no states/],
    ["too many states", unityProject(withStates(1001))[CONTROLLER], /more than 1000 states/],
    ["too large a file", " ".repeat(17 << 20), /larger than 16 MiB/],
  ]) {
    it(`refuses ${what}, with the cause`, () => {
      assert.throws(() => imported(ends({}), { [CONTROLLER]: content }), { name: "DefinitionError", message });
    });
  }
});
