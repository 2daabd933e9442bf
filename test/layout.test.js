import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { ESLint } from "eslint";
import { ROOT } from "./support/files.js";

const eslint = new ESLint({ cwd: ROOT });

const filesIn = (...folders) =>
  folders
    .flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(ROOT, join(parentPath, name)));
const SOURCES = filesIn("src", "rooms", "loadtest");

describe("The source", () => {
  it("has about twenty files in a folder, at most, and so have the tests", () => {
    const counts = new Map();
    for (const file of [...SOURCES, ...filesIn("test")])
      counts.set(dirname(file), (counts.get(dirname(file)) ?? 0) + 1);
    assert.ok(counts.has(join("src", "fsm", "run")));
    assert.deepEqual(
      [...counts].filter(([, count]) => count > 22),
      [],
    );
  });

  it("mentions editions in eight files, at most", () => {
    const files = SOURCES.filter((file) => /edition/i.test(readFileSync(join(ROOT, file), "utf8")));
    assert.ok(files.length > 0 && files.length <= 8, `These mention editions: ${files.join(", ")}`);
  });
});

describe("The linter refuses", () => {
  for (const [what, filePath, code, message] of [
    ["a folder above", "src/world/rules.ts", 'import "../game/index.js";', /architecture/],
    ["a file behind a folder's doors", "src/game/index.ts", 'import "../world/world.js";', /through its index.ts or/],
    [
      "the world in the page's inspector",
      "src/web/inspect/panel/entity.ts",
      'import "../../world/index.js";',
      /no world/,
    ],
    ["reading a row", "src/world/rules.ts", "export const f = (p: never) => p.store;", /knows a row/],
    ["taking a row apart", "src/sync/pacer.ts", "export const f = ({ store }: never) => store;", /knows a row/],
    ["a circle of files", "src/world/entities/body.ts", 'export { Pool } from "./pool.js";', /cycle/],
  ]) {
    it(what, async () => {
      const [{ messages }] = await eslint.lintText(code, { filePath });
      assert.match(messages.map(({ message }) => message).join("\n"), message);
    });
  }
});
