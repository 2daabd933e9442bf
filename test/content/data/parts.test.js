import assert from "node:assert/strict";
import { join } from "node:path";
import { Ajv } from "ajv";
import { loadGame, loadMachine } from "tickstate/content";
import { Population } from "tickstate/fsm";
import { World } from "tickstate/world";
import { parse } from "yaml";
import { jsonSchemas, saveTuning } from "../../../dist/src/content/internal.js";
import { write } from "../../support/files.js";
import { tickstateIn } from "../../support/processes.js";

const POISON = `id: poison
params: { hp: 1, dose: 0 }
tuning: { pulse: 1s }
triggers: [{ hit: { venom: 0 } }]
sync: { dose: view, hp: view }
states:
  healthy: { transitions: [{ to: poisoned, on: hit, when: hit.venom > 0, do: [{ set: { dose: hit.venom } }] }] }
  poisoned:
    transitions:
      - { to: healthy, when: dose == 0 }
      - { to: poisoned, reenter: true, after: pulse, do: [{ set: { hp: hp - 1, dose: dose - 1 } }] }
`;
const GOBLIN = `id: goblin
params: { hp: 20, entries: 0 }
triggers: [hit]
sync: { hp: owner }
enter: [{ set: { entries: entries + 1 } }]
any: [{ to: dead, when: hp <= 0 }]
transitions: [{ to: hurt, on: hit }]
states: { idle: , hurt: , dead: }
`;
const INCLUDE = "include: [poison.yaml]\n";
const FILES = { "goblin.yaml": GOBLIN + INCLUDE, "poison.yaml": POISON };

const load = (files = {}, file = "goblin.yaml") => loadMachine(join(write(files, write(FILES)), file));
const edited = (from, to) => (text) => text.replace(from, to);
function start(machine) {
  const population = new Population(machine, { tickRate: 1 });
  population.spawn();
  return population;
}
const regionsOf = ({ definition }) => Object.keys(definition.regions).slice(1);

describe("An included part", () => {
  it("runs beside the host's states, which come first, and shares its values", () => {
    const machine = load();
    assert.deepEqual(machine.warnings, []);
    assert.deepEqual(machine.definition.sync, { hp: "owner", dose: "view" });
    const goblins = start(machine);
    assert.deepEqual(goblins.states(0), ["idle", "healthy"]);
    goblins.fire(0, "hit", { venom: 2 });
    goblins.step();
    assert.deepEqual(goblins.states(0), ["hurt", "poisoned"], "the part does not shut out the host's transitions");
    for (let tick = 0; tick < 4; tick++) goblins.step();
    assert.deepEqual([goblins.states(0), goblins.get(0, "hp")], [["hurt", "healthy"], 18]);
  });

  it("is not shut out by the host's any", () => {
    const goblins = start(load({ "goblin.yaml": edited("when: hp <= 0", "on: hit") }));
    goblins.fire(0, "hit", { venom: 2 });
    goblins.step();
    assert.deepEqual(goblins.states(0), ["dead", "poisoned"]);
  });

  it("can be added to a host with regions, or with no states", () => {
    const statesOf = (body) => start(load({ "goblin.yaml": `id: rock\n${INCLUDE}${body}` })).states(0);
    assert.deepEqual(statesOf("regions: { legs: , arms: }"), ["legs", "arms", "healthy"]);
    assert.deepEqual(statesOf(""), ["rock itself", "healthy"]);
  });

  it("and its host can read each other, and name their ids", () => {
    const goblins = start(
      load({
        "goblin.yaml": edited("hp <= 0", "in(poisoned) and in(goblin) and in(poison)"),
        "poison.yaml": edited("hit.venom > 0", "entries == 1 and in(idle)"),
      }),
    );
    goblins.fire(0, "hit");
    goblins.step();
    goblins.step();
    assert.deepEqual(goblins.states(0).slice(0, 1), ["dead"]);
  });

  it("merges the fields of a trigger", () => {
    const { definition } = load({
      "goblin.yaml": edited("[hit]", "[{ hit: { damage: 1, venom: 3 } }]"),
      "poison.yaml": edited("venom: 0", "venom: 0, source: 0"),
    });
    assert.deepEqual(definition.triggers, [{ hit: { damage: 1, venom: 3, source: 0 } }]);
  });

  it("is there once, after the parts of a base, with those that it includes and extends", () => {
    const machine = load(
      {
        "kinds/chief.yaml":
          "extends: ../goblin.yaml\nid: chief\ninclude: [../parts/burn.yaml, ../poison.yaml]\nstates: { idle: { enter: [{ set: { hp: 5 } }] } }",
        "parts/burn.yaml": "extends: base.yaml\nid: burn\ninclude: [../poison.yaml, smoke.yaml]",
        "parts/base.yaml": "id: base\nstates: { cold: }",
        "parts/smoke.yaml": "id: smoke\nstates: { clear: }",
      },
      "kinds/chief.yaml",
    );
    assert.deepEqual(regionsOf(machine), ["poison", "burn", "smoke"]);
    const chiefs = start(machine);
    assert.deepEqual([chiefs.states(0), chiefs.get(0, "hp")], [["idle", "healthy", "cold", "clear"], 5]);
  });

  it("leaves an idle instance asleep", () => {
    const goblins = start(load());
    goblins.step();
    assert.ok(goblins.store.dueAt[0] > goblins.tick + 1e6);
  });

  it("can be gained and lost by a running instance, which keeps its states and enters none again", () => {
    const plain = load({ "goblin.yaml": GOBLIN });
    const goblins = start(plain);
    goblins.goto(0, "hurt");
    goblins.step();
    const read = () => [goblins.states(0), goblins.timeIn(0), goblins.get(0, "entries")];
    goblins.redefine(load());
    assert.deepEqual(read(), [["hurt", "healthy"], 1, 1]);
    goblins.redefine(plain);
    assert.deepEqual(read(), [["hurt"], 1, 1]);
  });

  it("leaves the timers, cooldowns and stack of the host's outermost level running when it is gained or lost", () => {
    const host = `id: goblin
params: { hp: 20, rings: 0 }
transitions: [{ cooldown: 15s, do: [{ set: { rings: rings + 1 } }] }, { push: alert, after: 6s, when: rings < 2 }]
initial: idle
states:
  idle: { transitions: [{ to: walk }] }
  walk:
  alert: { transitions: [{ pop: true, when: rings == 2 }] }
`;
    const machines = ["", "include: [poison.yaml]\n"].map((more) => load({ "goblin.yaml": host + more }));
    const [plain, reloaded] = [start(machines[0]), start(machines[0])];
    const seen = new Set();
    for (let tick = 0; tick < 40; tick++) {
      reloaded.redefine(machines[tick % 2]);
      const [expected, actual] = [plain, reloaded].map((one) => (one.step(), [one.states(0)[0], one.get(0, "rings")]));
      assert.deepEqual(actual, expected, `tick ${tick}`);
      seen.add(actual.join());
    }
    assert.ok(seen.has("alert,1") && seen.has("walk,3"), [...seen].join(" "));
  });

  const refused = [
    [
      "a param of another type",
      { "poison.yaml": edited("hp: 1", "hp: true") },
      /poison.yaml:2: .*"hp" is true or false here, and a number in \S*goblin.yaml:2/,
    ],
    [
      "a field of another type",
      { "goblin.yaml": edited("[hit]", "[{ hit: { venom: false } }]") },
      /poison.yaml:4: .*"hit.venom" is a number here, .*goblin.yaml:3/,
    ],
    [
      "fields against a buffer",
      { "goblin.yaml": edited("[hit]", "[{ hit: 1s }]") },
      /poison.yaml:4: .*has fields here, and a buffer in \S*goblin.yaml:3/,
    ],
    [
      "tuning against a param",
      { "goblin.yaml": edited("hp: 20", "hp: 20, pulse: 1") },
      /poison.yaml:3: .*"pulse" is tuning here, and a param in \S*goblin.yaml:2/,
    ],
    [
      "a state of the same name",
      { "poison.yaml": (text) => text.replaceAll("healthy", "idle") },
      /poison.yaml:7: .*"idle" is used here and in \S*goblin.yaml:8/,
    ],
    [
      "a param that the host lacks",
      { "poison.yaml": edited("dose == 0", "armour > 0") },
      /poison.yaml:10: .*"armour"\. .*part of \S*goblin.yaml/,
    ],
    [
      "a mistake in the host",
      { "goblin.yaml": edited("to: dead", "to: ded") },
      /goblin.yaml:6: .*Unknown state "ded"\. Did/,
    ],
    ["an unknown key", { "poison.yaml": `${POISON}stats: 1` }, /poison.yaml:12: .*Unknown key "stats"/],
    ["no id", { "poison.yaml": edited("id: poison", "") }, /poison.yaml:1: .*no id/],
    ["a cycle", { "poison.yaml": `${POISON}include: [goblin.yaml]` }, /poison.yaml:12: .*include each other/],
    ["a missing file", { "goblin.yaml": edited("poison.yaml", "venom.yaml") }, /goblin.yaml:9: .*There is no file/],
    [
      "a file in place of a list",
      { "goblin.yaml": edited("[poison.yaml]", "poison.yaml") },
      /goblin.yaml:9: .*Give a list of files/,
    ],
  ];
  for (const [what, files, message] of refused)
    it(`is refused for ${what}`, () => assert.throws(() => load(files), message));

  it("works in check, test and diagram", async () => {
    const cases =
      "- { name: bitten, machine: goblin.yaml, script: [{ fire: { hit: { venom: 1 } } }, { step: 1 }, { expect: [hurt, poisoned] }] }";
    const folder = write({ ...FILES, "goblin.test.yaml": cases });
    const expected = [
      ["check", "goblin.yaml", /2 files: 0 errors, 0 warnings/],
      ["test", ".", /1 passed/],
      ["diagram", "goblin.yaml", /"idle"[^]*\n *--\n[^]*"poisoned"/],
    ];
    for (const [command, path, output] of expected)
      assert.match((await tickstateIn(folder, command, path)).output, output);
  });
});

describe("A part in the room file", () => {
  const ROOM = `world: none
match: match.yaml
player: { machine: hero.yaml }
npcs:
  goblin: { machine: goblin.yaml, include: [glow.yaml] }
  fumes: { machine: poison.yaml }
spawns: [{ kind: goblin, name: grub }, { kind: fumes }]
`;
  const folderOf = (room) =>
    write({
      "room.yaml": room,
      "goblin.yaml": GOBLIN,
      "poison.yaml": POISON,
      "hero.yaml": "id: hero\nparams: { hp: 9 }\nstates: { idle: }",
      "glow.yaml": "id: glow\nstates: { dim: }",
      "match.yaml": "id: round\nstates: { play: { enter: [{ send: { to: goblin, trigger: hit } }] } }",
    });

  const game = (room) => loadGame(folderOf(room));

  it("has a mistake reported once, with the first machine in which it is one", async () => {
    const files = {
      "goblin.yaml": edited("hp: 20", "hp: 20, armour: 0"),
      "poison.yaml": edited("dose == 0", "armour > 0 and doze == 0"),
      "room.yaml": edited("  fumes: { machine: poison.yaml }", "  fumes: { machine: glow.yaml }"),
    };
    const { output } = await tickstateIn(write(files, folderOf(ROOM + INCLUDE)), "check", ".");
    const found = [...output.matchAll(/Unknown [^"]*"(\w+)".* part of (\S+)\./g)].map((match) => match.slice(1));
    assert.deepEqual(found, [
      ["armour", "hero.yaml"],
      ["doze", "goblin.yaml"],
    ]);
  });

  it("is in the diagram of a kind's machine", async () => {
    const { output } = await tickstateIn(folderOf(ROOM + INCLUDE), "diagram", "goblin.yaml");
    assert.match(output, /"idle"[^]*"dim"[^]*"healthy"/);
  });

  it("has its tuning saved in the file of one kind, unless that is a row of a table", async () => {
    const room = ROOM.replace("machine: poison.yaml", "table: gases, machine: glow.yaml").replace(
      "kind: fumes",
      "kind: smog",
    );
    const folder = write({ "gases.csv": "name\nsmog" }, folderOf(`${room}${INCLUDE}tables: { gases: gases.csv }`));
    const save = async (kind) => saveTuning(folder, kind, new Map([["pulse", 2]]), [await loadGame(folder)]);
    assert.equal(await save("goblin"), "Saved pulse: 2s to goblin.yaml.");
    assert.equal(await save("player"), "Saved pulse: 2s to hero.yaml.");
    await assert.rejects(save("smog"), /smog is a row of gases.csv/);
  });

  it("is added to every kind but the match, after the kind's own", async () => {
    const { machines } = await game(ROOM + INCLUDE);
    assert.deepEqual(
      machines.map(({ definition }) => definition.regions && regionsOf({ definition })),
      [["poison"], ["glow", "poison"], undefined, undefined],
    );
  });

  it("can be gained by a saved world", async () => {
    const world = new World(await game(ROOM));
    for (let tick = 0; tick < 3; tick++) world.step();
    const restored = World.restore(await game(ROOM + INCLUDE), world.save());
    assert.deepEqual([...restored.entities()].find(({ kind }) => kind === "goblin").states, ["hurt", "dim", "healthy"]);
  });

  it("is known to the schemas, as tables are", () => {
    const ajv = new Ajv({ strict: false });
    const { room, machine } = jsonSchemas();
    const tables = "tables: { a: a.csv, b: { file: b.csv, public: true } }";
    assert.ok(ajv.validate(room, parse(`${ROOM.replace("machine: poison.yaml", "table: a")}${INCLUDE}${tables}`)));
    assert.ok(!ajv.validate(room, parse(ROOM.replace("machine: poison.yaml", "width: 1"))));
    assert.ok(ajv.validate(machine, parse(GOBLIN + INCLUDE)));
  });
});
