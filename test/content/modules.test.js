import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { loadGame } from "tickstate/content";
import { Population } from "tickstate/fsm";
import { importModule, Sources } from "../../dist/src/content/internal.js";
import { arenaWith, write } from "../support/files.js";
import { tickstateIn } from "../support/processes.js";
import { project } from "../support/project.js";

async function load(folder, name) {
  const sources = new Sources();
  const exports = await importModule(join(folder, name), sources);
  const short = (file) => file.slice(folder.length + 1);
  const errors = sources.problems.map(({ file, line, message }) => `${short(file)}:${line} ${message}`);
  return { exports, files: [...sources.files].map(short).sort(), errors };
}

describe("A module", () => {
  it("runs afresh with its local imports, and shares packages with the program", async () => {
    const folder = project({
      "a.ts": 'export { Population } from "tickstate/fsm";\nexport * from "./lib/b.js";\nawait 0;',
      "lib/b.ts": "export const n: number = 1, made = {};",
    });
    const [first, second] = [await load(folder, "a.ts"), await load(folder, "a.ts")];
    assert.deepEqual(first.files, ["a.ts", "lib/b.ts"]);
    assert.equal(first.exports.Population, Population);
    assert.notEqual(first.exports.made, second.exports.made);
    write({ "lib/b.ts": "export const n = 2;" }, folder);
    assert.equal((await load(folder, "a.ts")).exports.n, 2);
  });

  it("knows where each of its files is", async () => {
    const folder = write({
      "a.mjs": '#!/usr/bin/env node\nexport * from "./my lib/b.js";\nexport const a = import.meta.resolve("./c.cjs");',
      "my lib/b.ts":
        'type T = 1;\nexport const b = import.meta.url;\n\nexport function fail() {\n  throw new Error("no");\n}',
      "c.cjs": 'module.exports = { at: require("node:path").join(__dirname, require("./d.json").name) };',
      "d.json": '{ "name": "d" }',
    });
    const { a, b, fail } = (await load(folder, "a.mjs")).exports;
    const url = (name) => pathToFileURL(join(folder, name)).href;
    assert.deepEqual([a, b], [url("c.cjs"), url("my lib/b.ts")]);
    assert.throws(fail, ({ stack }) => stack.includes(`${join(folder, "my lib/b.ts")}:5:`));
    assert.equal((await load(folder, "c.cjs")).exports.default.at, join(folder, "d"));
  });

  for (const [what, text, error] of [
    ["wrong syntax", "\nconst = 1;", /^b.ts:2 Expected identifier/],
    ["a missing file", '\nimport "./c.js";', /^b.ts:2 Could not resolve ".\/c.js"/],
    ["a missing package", '\nimport "no-such-package";', /^b.ts:2 Could not resolve "no-such-package"/],
    ["a throw", 'type T = 1;\n\nthrow new Error("no");', /^b.ts:3 Cannot load .*a.ts: no\.$/],
    ["a missing export", 'import { nope } from "node:fs";\nnope();', /^a.ts.{0,200}export named 'nope'/],
  ]) {
    it(`reports ${what}`, async () => {
      const { exports, errors, files } = await load(write({ "a.ts": 'import "./b";', "b.ts": text }), "a.ts");
      assert.deepEqual([exports, errors.length, files.includes("b.ts")], [undefined, 1, true]);
      assert.match(errors[0], error);
    });
  }

  it("of a game may be TypeScript, and export tasks", async () => {
    const folder = arenaWith({
      "room.yaml": (text) => `${text}module: code.ts\n`,
      "code.ts": "export const tasks = { ask: async (): Promise<number> => 7 };",
    });
    assert.equal(await (await loadGame(folder)).code.tasks.ask(), 7);
  });
});

describe("Machines in a module", () => {
  const MACHINES = `import { defineMachine } from "tickstate/fsm";
setInterval(() => {}, 1000);
export const door = defineMachine(
  { id: "gate", states: { shut: { transitions: [{ to: "open", when: "ready" }] }, open: null } },
  { guards: { ready: (): boolean => true } },
);
export const lamp = { id: "lamp", states: { red: null } };
export const other = 1;`;
  const tickstate = (files, ...args) => tickstateIn(project(files), ...args);

  it("are all checked", async () => {
    const check = async (text) => (await tickstate({ "m.ts": text }, "check", "m.ts")).output;
    assert.equal(await check(MACHINES), "Checked 1 file: 0 errors, 0 warnings.\n");
    assert.match(await check(MACHINES.replace('to: "open"', 'to: "opne"')), /^m.ts:3: error .*"opne"/);
    assert.match(await check(MACHINES.replace("red: null", "red: { enter: ['x'] }")), /^m.ts:1: error .*"x"/);
    assert.match(await check("export const a = 1;"), /exports no machine/);
  });

  it("are drawn and tested by name", async () => {
    const files = {
      "m.ts": MACHINES,
      "m.test.yaml": "- { name: opens, machine: m.ts#door, script: [{ step: 1, expect: open }] }",
    };
    assert.match((await tickstate(files, "diagram", "m.ts#gate")).stdout, /state "shut"/);
    assert.match((await tickstate(files, "diagram", "m.ts")).stderr, /several machines: door, lamp.*m.ts#door/);
    assert.match((await tickstate(files, "diagram", "m.ts#lam")).stderr, /no machine "lam".*"lamp"/);
    assert.equal((await tickstate(files, "test", "m.test.yaml")).output, "ok   opens\n1 passed, 0 failed\n");
  });
});
