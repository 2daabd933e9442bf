import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "yaml";
import { ROOT } from "../support/files.js";

/** A shipped game as the text of a `game.ts`, with every machine that its room file reaches written in place. */
export function asTypeScript(name) {
  const game = JSON.stringify(inlined(join(ROOT, "rooms", name, "room.yaml")), null, 1);
  return `import { defineGame } from "tickstate/game";\nexport default defineGame(${game});\n`;
}

function inlined(file) {
  const follow = (path) => (/\.yaml$/.test(path) ? inlined(join(dirname(file), path)) : path);
  const text = JSON.stringify(parse(readFileSync(file, "utf8"), { merge: true }));
  return JSON.parse(text, (key, value) => {
    if (key.startsWith("x-")) return undefined;
    if (key === "include" && Array.isArray(value)) return value.map(follow);
    return ["machine", "match", "extends"].includes(key) && typeof value === "string" ? follow(value) : value;
  });
}
