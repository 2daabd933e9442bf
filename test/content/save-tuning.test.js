import assert from "node:assert/strict";
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { loadGame } from "tickstate/content";
import { saveTuning } from "../../dist/src/content/internal.js";
import { Session } from "../../dist/src/game/index.js";
import { useChromium } from "../support/browser.js";
import { arenaWith, write } from "../support/files.js";
import { joinRoom, serveHere, stopAll, TOKEN } from "../support/processes.js";
import { smallFolder } from "../support/games/small-game.js";
import { until } from "../support/wait.js";

const STATES = "states: { idle: {} }\n";
const BASE = `id: base\ntuning: { speed: 1, wait: 500ms }\n${STATES}`;

const filesOf = (folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]));

/** A game with a kind for each of `kinds`, which are files. `save` resolves to the notice. */
async function game(files, kinds = { a: Object.keys(files)[0] }) {
  const npcs = Object.fromEntries(Object.entries(kinds).map(([kind, machine]) => [kind, { machine }]));
  const room = JSON.stringify({ world: "none", player: { machine: "player.yaml" }, npcs });
  const folder = write({ "base.yaml": BASE, "player.yaml": `id: player\n${STATES}`, "room.json": room, ...files });
  const running = [await loadGame(folder)];
  const save = (values, kind = "a") => saveTuning(folder, kind, new Map(Object.entries(values)), running);
  async function refuses(values, cause, kind) {
    const before = filesOf(folder);
    await assert.rejects(save(values, kind), cause);
    assert.deepEqual(filesOf(folder), before);
  }
  return { folder, running, save, refuses };
}

describe("Saving tuning", () => {
  // «old|new» marks the only places that may change.
  const CASES = {
    "a block with comments": [
      `# A\nid: a\ntuning:\n    speed:   «1|2.5» # fast\n\n    # slow\n    wait: 0.50s\n${STATES}`,
      { speed: 2.5, wait: 0.5 },
    ],
    "times, in their units and quotes": [
      `id: a\ntuning: {a: '«200 ms|57.1 ms»',b: "«2s|0.0000001s»", c: «1|0.25», d: «true|false»}\n${STATES}`,
      { a: 0.0571, b: 1e-7, c: 0.25, d: false },
    ],
    "an alias": [`id: a\ntuning: { a: &n 1, b: «*n|2» }\n${STATES}`, { a: 1, b: 2 }],
    "an anchor whose aliases go with it": [`id: a\ntuning: { a: &n «1|2», b: *n }\n${STATES}`, { a: 2, b: 2 }],
    "a merged map": [`x-t: &t { a: 1 }\nid: a\ntuning:\n  <<: *t # all«|\n  a: 2»\n${STATES}`, { a: 2 }],
    "a map that is an alias": [`x-t: &t { a: 1, b: 1 }\nid: a\ntuning: «*t|{ <<: *t, a: 2 }»\n${STATES}`, { a: 2 }],
    "a variant with no tuning": [
      "extends: base.yaml # it«|\ntuning: { speed: 2, wait: 250ms }»\nid: a",
      { speed: 2, wait: 0.25 },
    ],
    "a variant with an empty key": ["extends: base.yaml\ntuning:«| { speed: 2 }» # none\n", { speed: 2 }],
    "a variant with an empty map": ["extends: base.yaml\ntuning: {«| speed: 2 »}\n", { speed: 2 }],
    "a variant that ends in a block": ["extends: base.yaml\ntuning:\n   own: 1 # mine«|\n   speed: 2»", { speed: 2 }],
    "a variant with a tall flow map": [
      "extends: base.yaml\ntuning: {\n  own: 1, # mine«|\n  speed: 2,»\n }\n",
      { speed: 2 },
    ],
    "JSON with comments": [
      '{ /* é */\n\t"extends": "base.yaml", // it\n\t"tuning": {\n\t\t"own": «1|3»«|,» // mine«|\n\t\t"wait": "2000ms"»\n\t}\n}\n',
      { own: 3, wait: 2 },
      "a.jsonc",
    ],
    "JSON on one line": ['{"extends":"base.yaml"«|, "tuning": { "speed": 2 }»,"id":"a"}', { speed: 2 }, "a.json"],
  };
  const FORMS = [
    (text) => text,
    (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
    (text) => text.replaceAll("\n", "\r"),
  ];
  for (const [name, [marked, values, file = "a.yaml"]] of Object.entries(CASES)) {
    it(`changes only the values in ${name}, with any line ending`, async () => {
      for (const form of FORMS) {
        const [before, after] = ["$1", "$2"].map((side) => form(marked.replace(/«(.*?)\|(.*?)»/gs, side)));
        const { folder, save } = await game({ [file]: before });
        const files = filesOf(folder);
        await save(values);
        assert.deepEqual(filesOf(folder), { ...files, [file]: after });
        assert.match(await save(values), /already have/);
      }
    });
  }

  it("keeps the kinds that extend the file as they are", async () => {
    const files = { "b.yaml": "extends: base.yaml\n", "c.yaml": "extends: b.yaml\n" };
    const { folder, save } = await game(files, { c: "c.yaml", b: "b.yaml", a: "base.yaml" });
    assert.equal(
      await save({ speed: 1, wait: 1 }),
      "Saved wait: 1000ms to base.yaml. Added wait: 500ms to b.yaml, which extends it, so that b stays as it is.",
    );
    const waits = (await loadGame(folder)).data.kinds.map(({ definition }) => definition.tuning?.wait);
    assert.deepEqual(waits, [undefined, "500ms", "500ms", "1000ms"]);
  });

  it("writes through a link, and keeps the file's mode", async () => {
    const { folder, save } = await game({}, { a: "base.yaml" });
    symlinkSync("base.yaml", join(folder, "link.yaml"));
    write({ "room.json": (text) => text.replace("base", "link") }, folder);
    chmodSync(join(folder, "base.yaml"), 0o640);
    await save({ speed: 2 });
    assert.ok(lstatSync(join(folder, "link.yaml")).isSymbolicLink());
    assert.match(filesOf(folder)["base.yaml"], /speed: 2/);
    assert.equal(statSync(join(folder, "base.yaml")).mode & 0o777, 0o640);
  });

  it("refuses to change another kind, game or value", async () => {
    await (await game({}, { a: "base.yaml", b: "./base.yaml" })).refuses({ speed: 2 }, /also the machine of b/);
    const anchored = await game({ "a.yaml": `id: a\ntuning: { a: &n 1 }\nparams: { p: *n }\n${STATES}` });
    await anchored.refuses({ a: 2 }, /anchor or a merge in a\.yaml/);
    const { folder, running, refuses } = await game({}, { a: "base.yaml" });
    running.push(...(await game({ "a.yaml": `extends: ${join(folder, "base.yaml")}` })).running);
    await refuses({ speed: 2 }, /uses base\.yaml too/);
  });

  it("refuses what a file cannot hold, and writes no file if one is read-only", async () => {
    const { folder, refuses } = await game({ "b.yaml": "extends: base.yaml\n" }, { a: "base.yaml", b: "b.yaml" });
    await refuses({ speed: 2, wait: -1 }, /"wait" is -1000ms, which a file cannot hold/);
    await refuses({ speed: Infinity }, /cannot hold/);
    await refuses({ speed: 2 }, /no longer has a kind "z"/, "z");
    chmodSync(join(folder, "b.yaml"), 0o444);
    await refuses({ speed: 2 }, /Nothing was saved\. .*b\.yaml is read-only/);
  });

  it("loses no edit that was made meanwhile", async () => {
    const { folder, save, refuses } = await game({}, { a: "base.yaml" });
    write({ "base.yaml": `${BASE}oops: [` }, folder);
    await refuses({ speed: 2 }, /have a problem: .*base\.yaml:4/);
    write({ "base.yaml": BASE.replace("500ms", "1s") }, folder);
    await refuses({ speed: 2, wait: 0.5 }, /"wait" has been edited in its file/);
    write({ "base.yaml": `# New\n${BASE}` }, folder);
    await save({ speed: 2, wait: 0.5 });
    assert.equal(filesOf(folder)["base.yaml"], `# New\n${BASE.replace("speed: 1", "speed: 2")}`);
  });

  it("saves a kind that reads the match, and a match that counts", async () => {
    const waits = (when) =>
      `tuning: { limit: 1 }\nstates: { a: { transitions: [{ to: b, when: ${when} > limit }] }, b: {} }`;
    const files = {
      "match.yaml": `id: match\nparams: { round: 2 }\n${waits("count(players)")}`,
      "imp.yaml": `id: imp\n${waits("match.round")}`,
    };
    const room = {
      world: "none",
      match: "match.yaml",
      player: { machine: "base.yaml" },
      npcs: { imp: { machine: "imp.yaml" } },
    };
    for (const kind of ["match", "imp"]) {
      const folder = write({ ...files, "base.yaml": BASE, "room.json": JSON.stringify(room) });
      const rules = await loadGame(folder);
      const source = { problems: [], warnings: [], saveTuning: (...args) => saveTuning(folder, ...args, [rules]) };
      const session = new Session(rules, { source, maxInView: 1, onFault: assert.fail });
      await session.ready;
      await session.inspector.handle("admin", { op: "tune", kind, name: "limit", value: 7 });
      assert.deepEqual(await session.inspector.handle("admin", { op: "save", kind }), {
        notice: `Saved limit: 7 to ${kind}.yaml.`,
      });
      await session.close();
    }
  });

  describe("from the page", () => {
    const open = useChromium();
    afterEach(stopAll);

    it("is not offered for a row of a table", async () => {
      const machine = { tuning: { speed: 1 }, states: { idle: { enter: [{ walk: "speed" }] } } };
      const folder = smallFolder({
        npcs: { rat: { machine }, bats: { table: "caves", machine } },
        tables: { caves: "caves.csv" },
        files: { "caves.csv": "id,speed\nbat,2\n" },
      });
      const server = await serveHere([folder, "--watch"]);
      const room = await joinRoom(server.url, { name: basename(folder) });
      const page = await open(`${server.url}/inspector/?room=${room.roomId}#token=${TOKEN}`);
      await page.locator('[data-kind="bat"]').waitFor();
      const buttons = (kind) => page.locator(`[data-kind="${kind}"] .save`).count();
      assert.deepEqual([await buttons("rat"), await buttons("bat")], [1, 0]);
    });

    it("writes the file, and the reload keeps the values", async () => {
      const folder = arenaWith();
      const before = filesOf(folder);
      const server = await serveHere([folder, "--watch"]);
      const room = await joinRoom(server.url);
      const page = await open(`${server.url}/inspector/?room=${room.roomId}#token=${TOKEN}`);
      const guard = page.locator('[data-kind="guard"]');
      await guard.locator("summary b").click();
      await guard.locator('[name="idleMin"]').fill("500ms");
      await page.keyboard.press("Enter");
      await guard.locator('[name="idleMin"]:not([aria-busy])').waitFor();
      await guard.locator(".save").click();
      await page.shows("#messages", "Saved idleMin: 0.5s to guard.yaml. Added idleMin: 1.5s to coward.yaml");
      assert.deepEqual(filesOf(folder), {
        ...before,
        "guard.yaml": before["guard.yaml"].replace("idleMin: 1.5s", "idleMin: 0.5s"),
        "coward.yaml": before["coward.yaml"].replace("earshot: 400", "earshot: 400, idleMin: 1.5s"),
      });
      await until(() => room.state.revision > 0);
      await guard.locator(".save").click();
      await page.shows("#messages", "The files already have this tuning of guard.");
      await page.click('[data-kind="coward"] summary b');
      assert.equal(await page.inputValue('[data-kind="coward"] [name="idleMin"]'), "1.5s");
    });
  });
});
