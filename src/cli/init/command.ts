import { readFileSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { findRoomFile, roomNameMistake } from "../../content/internal.js";
import { filesIn } from "../files.js";
import { PROJECT_TEMPLATES, shipped } from "../paths.js";
import { type Files, writeNew } from "./files.js";
import { projectFiles } from "./project.js";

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

function gameFiles(template: string): Files {
  const schemas = SCHEMAS.map((name) => [shipped(`dist/schemas/${name}`), join(".schemas", name)]);
  const files: Files = new Map();
  for (const [from, to] of [...filesOf(template), ...schemas]) {
    const bytes = readFileSync(from);
    files.set(to, from.endsWith(".yaml") ? String(bytes).replace("../../dist/schemas", "./.schemas") : bytes);
  }
  return files;
}

export function init(folder: string, { template }: { template: string }): void {
  const name = basename(resolve(folder));
  const argument = /^[\w./-]+$/.test(folder) ? folder : `'${folder.replaceAll("'", "'\\''")}'`;
  if (PROJECT_TEMPLATES.includes(template)) {
    writeNew(folder, projectFiles(template, name));
    console.log(`Wrote a project in ${folder}. Try:\n  cd ${argument}\n  npm install\n  npm run dev`);
    return;
  }
  const mistake = roomNameMistake(name);
  if (mistake) throw new Error(`Nothing was written, because ${mistake.message} ${mistake.remedy}`);
  // A new room.yaml would hide a room file of another type.
  const roomFile = findRoomFile(folder);
  writeNew(folder, gameFiles(template), roomFile ? [basename(roomFile)] : []);
  console.log(`Wrote a game in ${folder}. Try:`);
  for (const command of ["check", "test", "serve --watch"]) console.log(`  npx tickstate ${command} ${argument}`);
}
