import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fixture, ROOT } from "../support/files.js";
import { project, tsc, typeCheck } from "../support/project.js";

const PAIR = /«(.*)\|(.*)»/;

describe("The types", () => {
  it("accept a right machine, and refuse each misspelt state, param, trigger and action", () => {
    const lines = readFileSync(fixture("types.txt"), "utf8").split("\n");
    const spelt = (which) => lines.map((line) => line.replace(PAIR, which)).join("\n");
    const { output } = typeCheck(project({ "right.ts": spelt("$1"), "wrong.ts": spelt("$2") }), "right.ts", "wrong.ts");
    const refused = new Set([...output.matchAll(/^(\w+)\.ts\((\d+),/gm)].map(([, file, line]) => `${file} ${line}`));
    assert.deepEqual(
      [...refused],
      lines.flatMap((line, index) => (PAIR.test(line) ? `wrong ${index + 1}` : [])),
      output,
    );
  });

  it("name nothing that is left out of them as internal, so they compile without skipLibCheck", () => {
    const { exports } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
    const files = Object.values(exports).flatMap(({ types }) => (types ? types : []));
    const lines = tsc(ROOT, ["--types", "node", "--listFiles", "--singleThreaded", ...files]).split("\n");
    assert.ok(lines.filter((line) => line.startsWith(join(ROOT, "dist"))).length > files.length);
    // Other packages' errors are not ours to mend.
    const errors = lines.filter((line) => /\berror TS\d/.test(line) && !line.startsWith("node_modules"));
    assert.deepEqual(errors, []);
  });
});
