import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { typeCheck } from "../support/project.js";

/** The compiler explains a mismatch with a line for each level of it, and a long chain is not read. */
const MAX_LINES = 5;

/** Compiles the files together. Just the lines that end in `// error: words` must fail, each with those words. */
export function assertMistakes(folder, ...files) {
  const { output } = typeCheck(folder, ...files);
  const errors = output.split(/^(?=\S)/m).filter(Boolean);
  const wrong = [];
  const explained = new Set();
  for (const file of files) {
    for (const [index, line] of readFileSync(join(folder, file), "utf8").split("\n").entries()) {
      const words = /\/\/ error: (.*)/.exec(line)?.[1];
      if (words === undefined) continue;
      const found = errors.filter((error) => error.startsWith(`${file}(${index + 1},`));
      found.forEach((error) => explained.add(error));
      if (!found.some((error) => error.includes(words) && error.trim().split("\n").length <= MAX_LINES))
        wrong.push(`${line.trim()}\n${found.join("") || "compiles\n"}`);
    }
  }
  const report = [...wrong, ...errors.filter((error) => !explained.has(error))].join("\n");
  assert.ok(report === "", report);
}
