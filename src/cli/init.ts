import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { ROOM_FILES, roomNameMistake } from "../content/internal.js";
import { filesIn } from "./files.js";
import { shipped } from "./paths.js";

const SMALL_GAME = [
  ...["room.yaml", "slime.yaml", "slime.test.yaml", "map.tmj"].map((name) => `rooms/starter/${name}`),
  ...["player.yaml", "tiles.png"].map((name) => `rooms/arena/${name}`),
];
const SCHEMAS = ["machine.json", "room.json", "explore.json"];

/** Each file to copy, and its path in the new game. */
function filesOf(template: string): [from: string, to: string][] {
  if (template === "small") return SMALL_GAME.map((path) => [shipped(path), basename(path)]);
  const root = shipped(`rooms/${template}`);
  return filesIn(root, /./).map((path) => [path, relative(root, path)]);
}

export function init(folder: string, { template }: { template: string }): void {
  const mistake = roomNameMistake(basename(resolve(folder)));
  if (mistake) throw new Error(`Nothing was written, because ${mistake.message} ${mistake.remedy}`);
  const schemas = SCHEMAS.map((name) => [shipped(`dist/schemas/${name}`), join(".schemas", name)]);
  const files = [...filesOf(template), ...schemas].map(([from, to]) => ({ from, to: join(folder, to) }));
  // A new room.yaml would hide a room file of another type.
  const needed = new Set([...files.map(({ to }) => to), ...ROOM_FILES.map((name) => join(folder, name))]);
  const taken = [...needed].filter(existsSync);
  if (taken.length > 0)
    throw new Error(`Nothing was written, because these already exist: ${taken.join(", ")}. Choose another folder.`);

  for (const { from, to } of files) {
    const bytes = readFileSync(from);
    mkdirSync(dirname(to), { recursive: true });
    writeFileSync(to, from.endsWith(".yaml") ? String(bytes).replace("../../dist/schemas", "./.schemas") : bytes, {
      flag: "wx",
    });
  }
  const argument = /^[\w./-]+$/.test(folder) ? folder : `'${folder.replaceAll("'", "'\\''")}'`;
  console.log(`Wrote a game in ${folder}. Try:`);
  for (const command of ["check", "test", "serve --watch"]) console.log(`  npx tickstate ${command} ${argument}`);
}
