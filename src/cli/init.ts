import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { ROOM_FILES } from "../content/internal.js";
import { roomNameMistake } from "./files.js";
import { shipped } from "./paths.js";

const TEMPLATE = [
  ...["room.yaml", "slime.yaml", "slime.test.yaml", "map.tmj"].map((name) => `rooms/starter/${name}`),
  ...["player.yaml", "tiles.png"].map((name) => `rooms/arena/${name}`),
  ...["machine.json", "room.json"].map((name) => `dist/schemas/${name}`),
];

export function init(folder: string): void {
  const mistake = roomNameMistake(basename(resolve(folder)));
  if (mistake) throw new Error(`Nothing was written, because ${mistake.message} ${mistake.remedy}`);
  const files = TEMPLATE.map((from) => ({
    from,
    to: join(folder, from.startsWith("dist") ? ".schemas" : "", basename(from)),
  }));
  // A new room.yaml would hide a room file of another type.
  const needed = new Set([...files.map(({ to }) => to), ...ROOM_FILES.map((name) => join(folder, name))]);
  const taken = [...needed].filter(existsSync);
  if (taken.length > 0)
    throw new Error(`Nothing was written, because these already exist: ${taken.join(", ")}. Choose another folder.`);

  for (const { from, to } of files) {
    const bytes = readFileSync(shipped(from));
    mkdirSync(dirname(to), { recursive: true });
    writeFileSync(to, from.endsWith(".yaml") ? String(bytes).replace("../../dist/schemas", "./.schemas") : bytes, {
      flag: "wx",
    });
  }
  const argument = /^[\w./-]+$/.test(folder) ? folder : `'${folder.replaceAll("'", "'\\''")}'`;
  console.log(`Wrote a game in ${folder}. Try:`);
  for (const command of ["check", "test", "serve --watch"]) console.log(`  npx tickstate ${command} ${argument}`);
}
