import assert from "node:assert/strict";
import { ESLint } from "eslint";
import { ROOT } from "./support/files.js";

const eslint = new ESLint({ cwd: ROOT });

describe("The linter refuses", () => {
  for (const [what, filePath, code, message] of [
    ["a folder above", "src/world/rules.ts", 'import "../game/index.js";', /architecture/],
    ["a file behind a folder's doors", "src/game/index.ts", 'import "../world/world.js";', /through its index.ts or/],
    ["the world in the page's inspector", "src/web/inspect/entity.ts", 'import "../../world/index.js";', /no world/],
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
