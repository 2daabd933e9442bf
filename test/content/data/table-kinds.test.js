import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadGame } from "tickstate/content";
import { World } from "tickstate/world";
import { arenaWith, ROOT, write } from "../../support/files.js";

const ROOM = `world: none
player: { machine: hero.yaml }
tables: { beasts: data/beasts.csv }
npcs:
  wild: { table: beasts, machine: beast.yaml, height: 30 }
spawns: [{ kind: wolf }, { kind: bat }]
`;
const FILES = {
  "room.yaml": ROOM,
  "hero.yaml": "id: hero\nstates: { idle: }",
  "beast.yaml": `id: beast
params: { hp: 10, isShy: false }
tuning: { restTime: 1s }
triggers: [howl]
states:
  rest: { transitions: [{ to: roam, after: restTime, when: not isShy }, { to: roam, on: howl }] }
  roam:`,
  "data/ghost.yaml": "id: ghost\nparams: { hp: 1 }\nstates: { float: }",
  "data/glow.yaml": "id: glow\nstates: { dim: }",
  "data/beasts.csv": `Name,HP,Rest time,is shy,Width,team,machine,include,xp
wolf,40,100ms,,32,heroes,,,5
bat,,,TRUE,,,,,1
wisp,3,,,,,ghost.yaml,glow.yaml,9`,
};
const load = (files) => loadGame(write(files, write(FILES)));
const withTable = (text) => load({ "data/beasts.csv": text });
const warningsOf = ({ warnings }) => warnings.map(({ message, remedy }) => `${message} ${remedy}`);

describe("Kinds from a table", () => {
  it("have the params, tuning and settings of their rows, and the group's where a cell is empty", async () => {
    const game = await load({});
    assert.deepEqual(
      game.data.kinds
        .slice(1)
        .map(({ name, group, width, height, team, definition: { id, params, tuning } }) => [
          name,
          group,
          width,
          height,
          team,
          id,
          params,
          tuning,
        ]),
      [
        ["wolf", "wild", 32, 30, "heroes", "beast", { hp: 40, isShy: false }, { restTime: "0.1s" }],
        ["bat", "wild", 24, 30, undefined, "beast", { hp: 10, isShy: true }, { restTime: "1s" }],
        ["wisp", "wild", 24, 30, undefined, "ghost", { hp: 3 }, undefined],
      ],
    );
    assert.ok(game.machines[3].model.statesByName.has("dim"));
    assert.deepEqual(warningsOf(game), []);
  });

  it("are a group that a machine can count and send to", async () => {
    const match = `id: round
states:
  wait: { transitions: [{ to: howl, when: "count(wild, roam) == 1" }] }
  howl: { enter: [{ send: { to: wild, trigger: howl } }], transitions: [{ to: over, when: "count(wild, roam) == 2" }] }
  over:`;
    const world = new World(await load({ "room.yaml": `${ROOM}match: match.yaml`, "match.yaml": match }));
    for (let tick = 0; tick < 12; tick++) world.step();
    assert.deepEqual(world.match.states, ["over"]);
  });

  it("are spawned by the classes of a map, and drawn from the sheet of their row", async () => {
    const image = readFileSync(join(ROOT, "docs/screenshot.png"));
    const folder = arenaWith({
      "room.yaml":
        "map: map.tmj\nplayer: { machine: hero.yaml }\ntables: { beasts: data/b.csv }\nnpcs: { wild: { table: beasts, machine: beast.yaml } }",
      "hero.yaml": FILES["hero.yaml"],
      "beast.yaml": FILES["beast.yaml"],
      "data/b.csv": "name,look\nboar,boar.png\nbat,",
      "data/boar.png": image,
    });
    const { data, art } = await loadGame(folder);
    assert.ok(data.spawns.some(({ kind }) => kind === "boar"));
    assert.deepEqual(
      JSON.parse(art.get("art.json").bytes).sheets.map(([kind]) => kind),
      ["boar"],
    );
  });

  it("may be a thousand, with each warning given once", async () => {
    const rows = Array.from({ length: 998 }, (_, index) => `beast${index},${index + 1},1`);
    const game = await load({
      "data/beasts.csv": ["name,hp,spare", "wolf,1,1", "bat,1,1", ...rows].join("\n"),
      "beast.yaml": (text) =>
        text.replace("hp: 10", "hp: 10, spare: 0, groundd: false").replace("not isShy", "isShy or groundd"),
      "room.yaml": ROOM.replace("height: 30", "poses: { sit: idle }"),
    });
    assert.equal(game.data.kinds.at(-1).definition.params.hp, 998);
    assert.deepEqual(
      game.warnings.map(({ message }) => message),
      ['wild has no state "sit".', 'Nothing uses "spare".', 'The world does not set "groundd".'],
    );
  });

  it("warn of a column that is nearly a name, and of no other", async () => {
    assert.deepEqual(warningsOf(await withTable("name,widht,rest_time,xp,weight\nwolf,1,1,1,1\nbat")), [
      'The column "widht" sets nothing in wild. Did you mean "width"?',
      'The column "rest_time" sets nothing in wild. Did you mean "restTime"?',
    ]);
  });

  const table = (text) => ({ "data/beasts.csv": `${text}\nbat` });
  const room = (from, to) => ({ "room.yaml": ROOM.replace(from, to) });
  const refused = [
    [
      "a key that is no name",
      table("name,hp\ncave bat,1"),
      /beasts.csv:2: .*Row 2, column "name": "cave bat" cannot name a kind/,
    ],
    [
      "a setting out of range",
      table("name,Width\nwolf,9000"),
      /beasts.csv:2: .*Row 2, column "Width": 9000 cannot be a kind's width/,
    ],
    [
      "a value of another type",
      table("name,hp\nwolf,lots"),
      /beasts.csv:2: .*"lots" cannot set "hp", which is a number/,
    ],
    ["an unknown team", table("name,team\nwolf,heros"), /beasts.csv:2: .*Did you mean "heroes"/],
    ["a missing file", table("name,machine\nwolf,wolf.yaml"), /beasts.csv:2: .*There is no file/],
    ["a row with no machine", room("machine: beast.yaml,", ""), /beasts.csv:2: .*this kind has no machine/],
    ["an unknown table", room("table: beasts", "table: beast"), /room.yaml:5: .*Did you mean "beasts"/],
    ["a group with the name of a table", room("wild:", "beasts:"), /"beasts" is both a table and a group of kinds/],
    [
      "a row with the name of a kind",
      room("npcs:", "npcs:\n  bat: { machine: beast.yaml }"),
      /beasts.csv:3: .*"bat" is a kind of NPC twice/,
    ],
    [
      "too many rows",
      table(`name\n${Array.from({ length: 5000 }, (_, index) => `k${index}`).join("\n")}`),
      /the game has 5002 kinds/,
    ],
  ];
  for (const [what, files, message] of refused)
    it(`are refused for ${what}`, () => assert.rejects(load(files), message));
});
