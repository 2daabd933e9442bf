import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, write } from "./files.js";

/**
 * Yields the samples of a page of the docs in order, with the `tickstate` commands in each that need no server. One
 * whose first line names a file is first saved in `folder`.
 */
export function* followSamples(page, folder) {
  for (const [, language, text] of readFileSync(join(ROOT, page), "utf8").matchAll(/^```(\w+)\n([^]*?)^```/gm)) {
    const [, name, appends] = /^(?:#|\/\/) ([\w./]+\.\w+)(, at the end)?\n/.exec(text) ?? [];
    if (name) write({ [name]: appends ? (old) => old + text : text }, folder);
    const lines =
      language === "sh" ? text.matchAll(/^npx tickstate ((?:init|check|test|diagram|import|types) [^#\n]*)/gm) : [];
    yield { language, text, name, commands: Array.from(lines, ([, line]) => line.trim().split(" ")) };
  }
}
