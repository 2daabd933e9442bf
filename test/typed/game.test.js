import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "tickstate/client";
import { loadGame } from "tickstate/content";
import { World } from "tickstate/world";
import { saveTuning } from "../../dist/src/content/internal.js";
import { gameWith, ROOT, write } from "../support/files.js";
import { play, run, serve, stopAll, tickstateIn } from "../support/processes.js";
import { project, typeCheck } from "../support/project.js";
import { FLAT, steps, tiledMap } from "../support/games/small-game.js";
import { until } from "../support/wait.js";
import { asTypeScript } from "./shipped.js";

const QUEST = {
  "quest/game.ts": `import { defineGame } from "tickstate/game";
import * as shared from "./shared.js";
import { slime } from "./slime.js";

const poison = { id: "poison", states: { well: {} } } as const;

export default defineGame({
  maps: {
    town: { map: "map.tmj", spawns: [{ kind: "slime", x: 300, y: 128 }] },
    cave: { generate: "cave", match: { id: "match", states: { dark: {} } } },
  },
  match: { id: "match", states: { open: {} } },
  shared: "shared.ts",
  buttons: { jump: ["Space"] },
  commands: ["pray"],
  tables: { beasts: "beasts.csv" },
  include: [poison],
  player: {
    machine: {
      id: "hero",
      params: { gold: 0, grounded: true },
      tuning: { leap: 500 },
      sync: { gold: "owner" },
      triggers: ["jump", "pray", { blessed: { gold: 0 } }],
      states: {
        idle: {
          transitions: [
            { to: "air", on: "jump", when: "isFit()" },
            { to: "praying", on: "pray" },
          ],
        },
        air: { enter: [{ jump: "leap" }, "earn"], transitions: [{ to: "idle", after: "0.2s", when: "grounded" }] },
        praying: {
          invoke: { task: "bless", done: "blessed" },
          transitions: [{ to: "idle", on: "blessed", do: [{ set: { gold: "gold + blessed.gold" } }] }],
        },
      },
    },
  },
  npcs: {
    slime: { machine: slime },
    king: { machine: { id: "king", extends: slime, include: [poison], tuning: { sight: 400 } } },
    wild: { table: "beasts", machine: slime },
  },
  actions: { earn: (self) => self.set("gold", self.get("gold") + 1) },
  guards: { ...shared.guards },
  tasks: { bless: async () => ({ gold: 100 }) },
  generators: { cave: () => (${tiledMap(FLAT, [{ type: "player", x: 32, y: 128 }])}) },
  onJoin: () => ({ params: { gold: 5 } }),
});
`,
  "quest/slime.ts": `export const slime = {
  id: "slime",
  params: { distance: 9999 },
  tuning: { sight: 100 },
  states: {
    calm: { transitions: [{ to: "angry", when: "distance < sight" }] },
    angry: {
      enter: ["stop"],
      transitions: [{ to: "calm", when: "distance > sight" }],
    },
  },
} as const;
`,
  "quest/shared.ts": "export const guards = { isFit: () => true };\n",
  "quest/beasts.csv": "name,sight\nwolf,250\n",
  "quest/map.tmj": tiledMap(FLAT, [{ type: "player", x: 32, y: 128 }]),
  "quest/game.test.yaml": `
- name: the king sees far
  machine: game.ts#king
  script: [{ set: { distance: 300 }, step: 1, expect: [angry, well] }]
`,
};

const LANES = {
  "game.ts": `import { defineGame } from "tickstate/game";

export default defineGame({
  map: "map.tmj",
  player: { machine: { id: "hero", physics: [{ move: "inArea(self.x, self.y - 1, road) ? 60 : 30" }] } },
  match: { id: "match", params: { corners: 0 }, enter: [{ set: { corners: "size(points(road))" } }] },
  spawns: [{ kind: "creep", x: 40, y: 128 }],
  npcs: {
    creep: {
      machine: {
        id: "creep",
        params: { route: { list: { x: 0, y: 0 } }, arrived: false, isOnRoad: false, isWalled: true },
        triggers: [{ halt: { isWalled: false } }],
        transitions: [{ on: "halt", do: [{ set: { isWalled: "halt.isWalled" } }] }],
        states: {
          walking: {
            enter: [{ set: { route: "points(lane)" } }, { moveTo: { x: "points(lane)[1].x", speed: 300 } }],
            transitions: [{ to: "through", when: "arrived and inWall(self.x, self.y + 1)" }],
          },
          through: {
            enter: [
              { fire: { halt: { isWalled: "inWall(self.x, self.y)" } } },
              { spawn: { kind: "creep", count: 0, x: "points(lane)[0].x", y: "points(lane)[0].y" } },
              { set: { isOnRoad: "inArea(self.x, self.y, road)" } },
            ],
          },
        },
      },
    },
  },
});
`,
  "map.tmj": tiledMap(FLAT, [
    { type: "player", x: 32, y: 128 },
    { name: "road", x: 180, y: 96, width: 64, height: 32 },
    { name: "lane", x: 100, y: 128, polyline: [0, 100].map((x) => ({ x, y: 0 })) },
  ]),
};

const edited = (file, from, to) => write({ [`quest/${file}`]: (text) => text.replace(from, to) }, write(QUEST));

describe("A game in TypeScript", () => {
  afterEach(stopAll);

  it("compiles", () => assert.equal(typeCheck(project(QUEST), "quest/game.ts").output, ""));

  it("reads its map with inWall, inArea and points, whose names are checked at load", async () => {
    const folder = project(LANES);
    assert.equal(typeCheck(folder, "game.ts").output, "");
    const world = steps(new World(await loadGame(folder)), 60);
    const { x, states, params } = world.entity("creep-0");
    assert.deepEqual([x, states, params.route], [200, ["through"], [100, 200].map((x) => ({ x, y: 128 }))]);
    assert.deepEqual([params.isOnRoad, params.isWalled, world.match.params.corners], [true, false, 4]);
    write({ "game.ts": (text) => text.replace("self.y, road", "self.y, raod") }, folder);
    await assert.rejects(loadGame(folder), /game\.ts:24\b.*"raod" is no object of the map. Did you mean "road"/);
  });

  it("loads as the same rules as its YAML does", async () => {
    const dice = join(ROOT, "rooms/dice");
    const source = asTypeScript("dice");
    const [typed, plain] = await Promise.all([join(write({ "dice/game.ts": source }), "dice"), dice].map(loadGame));
    assert.deepEqual(typed.data, plain.data);
    assert.deepEqual([typed.warnings, typed.code], [plain.warnings, plain.code]);
  });

  it("is checked, tested and drawn, with nothing installed", async () => {
    const folder = write(QUEST);
    for (const path of ["quest", "quest/game.ts", "quest/slime.ts", "."])
      assert.match((await tickstateIn(folder, "check", path)).output, /: 0 errors/);
    assert.match((await tickstateIn(folder, "test", "quest")).output, /1 passed, 0 failed/);
    assert.match((await tickstateIn(folder, "diagram", "quest/game.ts#hero")).output, /state "praying/);
    assert.match(
      (await tickstateIn(folder, "diagram", "quest/game.ts")).output,
      /Pick one, as in quest\/game\.ts#hero/,
    );
    await tickstateIn(folder, "types", "quest", "--out", "rules.d.ts");
    assert.match(readFileSync(join(folder, "rules.d.ts"), "utf8"), /kind: "slime" \| "king" \| "wolf";/);
    const { maps } = await loadGame(join(folder, "quest"));
    const statesOf = ({ rules }) => Object.keys(rules.data.kinds.at(-1).definition.states);
    assert.deepEqual([...maps.values()].map(statesOf), [["open"], ["dark"]]);
  });

  for (const [what, file, from, to, message] of [
    ["an expression", "game.ts", "gold + blessed", "glod + blessed", /game\.ts:35\b.*"glod"/],
    ["an imported machine", "slime.ts", "distance > sight", "distance > sihgt", /slime\.ts:9\b.*"sihgt"/],
    ["an item of a list", "slime.ts", '["stop"]', '[\n"stop",\n"stpo"]', /slime\.ts:10\b.*"stpo"/],
    ["a setting", "game.ts", "  shared:", "  tickRate: 1,\n  shared:", /game\.ts:13\b.*tickRate is 1/],
    ["a missing file", "game.ts", "beasts.csv", "beast.csv", /game\.ts:16\b.*There is no file/],
    ["a machine with no id", "game.ts", 'id: "poison", ', "", /game\.ts:5\b.*has no id/],
    ["a function as data", "game.ts", '"isFit()"', "() => true", /game\.ts:28\b.*A function cannot stand here/],
    ["a class as data", "game.ts", "leap: 500", "leap: new Map()", /game\.ts:22\b.*A Map is not plain data/],
    ["an endless number", "game.ts", "leap: 500", "leap: 1 / 0", /game\.ts:22\b.*Infinity is not a finite/],
    [
      "code in two places",
      "game.ts",
      "  shared:",
      '  module: "a.ts",\n  shared:',
      /game\.ts:46\b.*both actions and module/,
    ],
    ["a throw", "game.ts", "leap: 500", "leap: missing", /game\.ts:22\b.*missing is not defined/],
    ["syntax", "game.ts", "leap: 500", "leap: ,", /game\.ts:22\b.*Unexpected/],
    ["no default export", "game.ts", "export default", "export const game =", /game\.ts.*default export is not a game/],
  ]) {
    it(`names the file and line of ${what}`, async () => {
      const { code, stdout } = await tickstateIn(edited(file, from, to), "check", "quest");
      assert.equal(code, 1, stdout);
      assert.match(stdout, message);
    });
  }

  it("is not taken from a game.ts that is something else, or that a room.yaml comes before", async () => {
    const other = write({ "game.ts": "process.exit(3);", "door.yaml": "id: door\nstates: { shut: {} }" });
    assert.match((await tickstateIn(other, "check", ".")).output, /Checked 1 file: 0 errors/);
    await assert.rejects(loadGame(other), /a game\.ts that calls defineGame/);
    const both = gameWith(join(ROOT, "rooms/dice"), { "game.ts": QUEST["quest/game.ts"] });
    assert.match(
      (await tickstateIn(both, "check", ".")).output,
      /game\.ts.*is not read, because room\.yaml comes first/,
    );
    assert.match((await tickstateIn(write(QUEST), "init", "quest")).stderr, /already exist: .*quest\/game\.ts/);
  });

  it("says what to write, in place of saving tuning into code", async () => {
    const saving = saveTuning(join(write(QUEST), "quest"), "player", new Map([["leap", 600]]), []);
    await assert.rejects(saving, /Nothing was saved.*Write leap: 600 in its tuning/);
  });

  it("is served, predicted, recorded and replayed", async () => {
    const folder = write(QUEST);
    const server = await serve([join(folder, "quest"), "--record", join(folder, "records")]);
    const game = await connect(server.url, "quest", { code: { guards: { isFit: () => true } } });
    assert.equal(await game.fire("pray"), true);
    await until(() => game.me.params.gold === 105 && game.predicted.states.includes("idle"));
    game.send({ jump: true });
    assert.deepEqual(game.predicted.states, ["air", "well"]);
    await until(() => game.me.params.gold === 106);
    await game.leave();
    server.child.kill();
    await server.exit;
    const [recording] = readdirSync(join(folder, "records")).filter((name) => name.endsWith(".jsonl"));
    const { output } = await tickstateIn(folder, "replay", join("records", recording), "--module", "quest");
    assert.match(output, /Every hash matches/);
  });

  it("is reloaded when a file that it imports is saved", async () => {
    const folder = write(QUEST);
    const server = await serve([join(folder, "quest"), "--watch"]);
    const game = await play(server.url, { name: "quest", options: {}, code: { guards: { isFit: () => true } } });
    const slime = await until(() => game.entities.get("slime-0"));
    assert.deepEqual(slime.states, ["calm", "well"]);
    write({ "quest/slime.ts": (text) => text.replace("sight: 100", "sight: 300") }, folder);
    await until(() => slime.states.includes("angry"));
  });

  it("can be imported by any program, which then ends by itself", async () => {
    const main = 'import { defineGame } from "tickstate/game";\nconsole.log(defineGame({ world: "none" }).world);';
    const cwd = project({ "main.js": main });
    for (const flags of [[], ["--conditions=browser"]])
      assert.equal((await run(process.execPath, [...flags, "main.js"], { cwd })).output, "none\n");
  });
});
