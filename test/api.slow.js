import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, write } from "./support/files.js";
import { run } from "./support/processes.js";

const TYPEDOC = join(ROOT, "node_modules/typedoc/bin/typedoc");
const COMMITTED = join(ROOT, "docs/api");

describe("The API reference", () => {
  let fresh;
  let result;

  before(async () => {
    fresh = write({});
    result = await run(process.execPath, [TYPEDOC, "--out", fresh], { cwd: ROOT });
  });

  it("has a comment for every public export and member", () => {
    assert.equal(result.code, 0, result.output);
  });

  it("has a page for each export, as the source gives it now", () => {
    const { exports } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
    const subpaths = Object.keys(exports).filter((subpath) => exports[subpath].types);
    const pages = ["README.md", ...subpaths.map((subpath) => `${subpath.slice("./".length)}.md`)];
    assert.deepEqual(readdirSync(COMMITTED).sort(), pages.sort());
    const stale = pages.filter((page) => !readFileSync(join(COMMITTED, page)).equals(readFileSync(join(fresh, page))));
    assert.deepEqual(stale, [], `Run "npm run docs" to rewrite ${stale.join(", ")}.`);
  });
});
