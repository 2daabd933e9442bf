import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { shipped } from "./paths.js";

const TEMPLATE = [
  ...["room.yaml", "slime.yaml", "slime.test.yaml", "map.tmj"].map((name) => `rooms/starter/${name}`),
  ...["player.yaml", "tiles.png"].map((name) => `rooms/arena/${name}`),
  ...["machine.json", "room.json"].map((name) => `dist/schemas/${name}`),
];

export function init(folder: string): void {
  const files = TEMPLATE.map((from) => ({
    from,
    to: join(folder, from.startsWith("dist") ? ".schemas" : "", basename(from)),
  }));
  const taken = files.map(({ to }) => to).filter(existsSync);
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
