import assert from "node:assert/strict";
import { join } from "node:path";
import { tickstate } from "../support/processes.js";
import { smallFolder } from "../support/games/small-game.js";

const healer = {
  params: { hp: 9, patient: 0, bag: { map: "number" }, log: { list: { who: "", cost: 0 } } },
  triggers: [{ heal: { item: "" } }],
  transitions: [
    {
      on: "heal",
      when: "bag[heal.item] > 0",
      do: [
        { set: { patient: "lowest(near(100, allies), a => in(a.idle) ? a.hp : 99)", "bag[heal.item]": 0 } },
        { add: { log: { who: "patient.name", cost: "items[heal.item].price" } } },
      ],
    },
  ],
};

const cases = (expected) => `
- name: it heals the weakest ally in reach
  machine: ./healer.json
  script:
    - set: { bag: { herb: 1 } }
    - others: { 7: { hp: 5, name: Bo, in: [idle] }, 8: { hp: 1, x: 200, in: [idle] }, 9: { hp: 2, team: heroes, in: [idle] }, 10: { hp: 1 } }
    - { fire: { heal: { item: herb } }, reload: true, step: 1 }
    - params: { bag: {}, log: [{ who: ${expected}, cost: 4 }] }
`;

const withBats = (files) =>
  smallFolder({
    npcs: { bats: { table: "caves", machine: { params: { hp: 9 }, states: { idle: {} } }, include: ["rot.yaml"] } },
    tables: { caves: "caves.csv" },
    files: {
      "caves.csv": "id,hp,bite\ncave_bat,20,3\n",
      "rot.yaml": "id: rot\nparams: { hp: 1 }\ntuning: { bite: 1 }\nupdate: [{ set: { hp: hp - bite } }]\n",
      ...files,
    },
  });

describe("A machine test", () => {
  it("counts others in the group of their table, and lists a transition that only acts", async () => {
    const machine = { id: "m", params: { seen: 0 }, transitions: [{ do: [{ set: { seen: "size(bats)" } }] }] };
    const script = [{ others: { 7: { kind: "cave_bat" }, 8: { kind: "player" } }, step: 1, params: { seen: 5 } }];
    const { output } = await tickstate(
      "test",
      withBats({ "a.test.yaml": JSON.stringify([{ name: "a", machine, script }]) }),
    );
    assert.match(output, /expected "seen" to be 5, but got 1\n +tick 1: m \(do\): always\n/);
  });

  /** What `tickstate test` prints for these scripts of one machine. */
  async function outputOf(machine, ...scripts) {
    const all = scripts.map((script, index) => ({ name: `case ${index}`, machine: { id: "m", ...machine }, script }));
    return (await tickstate("test", withBats({ "a.test.yaml": JSON.stringify(all) }))).output;
  }

  it("counts its others, until the script gives that count", async () => {
    const machine = { params: { n: 0 }, update: [{ set: { n: "count(bats) * 10 + count(players, dead)" } }] };
    const output = await outputOf(machine, [
      { others: { 7: { kind: "cave_bat" }, 8: { kind: "cave_bat" }, 9: { kind: "player" } }, step: 1 },
      { params: { n: 20 }, others: { 7: null, 9: { in: ["dead"] } }, reload: true, step: 1 },
      { params: { n: 11 }, set: { "count(bats)": 5 }, others: { 8: null, 9: null }, step: 1 },
      { params: { n: 50 } },
    ]);
    assert.match(output, /1 passed, 0 failed/);
  });

  it("checks what the machine did to the world", async () => {
    const send = (gold) => ({ to: "match", trigger: "earn", with: { gold } });
    const trade = { with: 7, give: { gold: 2 } };
    const machine = {
      params: { gold: 0 },
      update: [{ set: { gold: "gold + 1" } }, { send: send("gold") }, { exchange: trade }, { team: "red" }, "despawn"],
    };
    const output = await outputOf(
      machine,
      [
        { step: 2, did: { send: [send(1), send(2)], despawn: 2, spawn: [] } },
        { step: 1, did: { send: [send(3)], exchange: [trade], team: ["red"] } },
      ],
      [{ step: 1, did: { send: [] } }],
      [{ did: { sned: [] } }],
    );
    assert.match(output, /expected "send" with \[\], but got \[{"to":"match","trigger":"earn","with":{"gold":1}}\]/);
    assert.match(output, /no action "sned". Did you mean "send"/);
    assert.match(output, /1 passed, 2 failed/);
  });

  it("checks what the game's own code did too", async () => {
    const code = 'export const actions = { build: ({ owner }) => owner.spawn({ kind: "tower" }) };';
    const script = [{ did: { spawn: [{ kind: "tower" }] } }];
    const files = { "a.test.yaml": JSON.stringify([{ name: "a", machine: { id: "m", enter: ["build"] }, script }]) };
    assert.match((await tickstate("test", smallFolder({ code, files }))).output, /1 passed, 0 failed/);
  });

  it("answers for the map", async () => {
    const n = "(inWall(1, 2) ? 1 : 0) + (inArea(1, 2, road) ? 10 : 0) + sum(points(lane), p => p.x)";
    const output = await outputOf({ params: { n: -1 }, update: [{ set: { n } }] }, [
      { step: 1, params: { n: 0 } },
      { set: { "inWall()": true, "inArea(road)": true, "points(lane)": [{ x: 100, y: 5 }] }, step: 1 },
      { params: { n: 111 } },
    ]);
    assert.match(output, /1 passed, 0 failed/);
  });

  it("of a kind has the values of its row, and its parts", async () => {
    const folder = withBats({
      "a.test.yaml": "- { name: a, kind: cave_bat, script: [{ step: 1, params: { hp: 17 } }] }",
    });
    assert.match((await tickstate("test", folder, "--coverage")).output, /1 passed, 0 failed/);
    assert.match((await tickstate("check", folder)).output, /0 errors/);
  });

  it("needs a machine or a kind that the game has", async () => {
    const folder = withBats({ "a.test.yaml": "- { name: a, kind: cave_bot, script: [] }\n- { name: b, script: [] }" });
    const { output } = await tickstate("test", folder);
    assert.match(output, /a.test.yaml:1: error: Unknown kind "cave_bot". Did you mean "cave_bat"\?/);
    assert.match(output, /a.test.yaml:2: error: A case needs either a machine or a kind/);
  });

  it("sets and expects lists and maps, and reads its game's tables and the others that it stages", async () => {
    const folder = smallFolder({
      npcs: { healer: { machine: healer } },
      tables: { items: "items.csv" },
      files: { "items.csv": "id,price\nherb,4\n", "right.test.yaml": cases("Bo"), "wrong.test.yaml": cases("Al") },
    });
    const right = await tickstate("test", join(folder, "right.test.yaml"));
    assert.equal(right.code, 0, right.output);
    const wrong = await tickstate("test", join(folder, "wrong.test.yaml"));
    assert.match(wrong.output, /expected "log" to be \[\{"who":"Al","cost":4\}\], but got \[\{"who":"Bo"/);
  });
});

describe("The check of a table of kinds", () => {
  it("does not ask for a cell's colour in quotes", async () => {
    const { output } = await tickstate("check", withBats({ "caves.csv": "id,color\ncave_bat,red\n" }));
    assert.match(output, /"red" cannot be a kind's color: expected # and six hex digits, such as/);
  });
});
