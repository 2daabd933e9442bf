// Loading a game with a table of 8 columns in each format, and one whose table makes 1,000 kinds.
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadGame } from "../../../src/content/index.js";
import { describeHardware } from "../../hardware.js";
import { figure, formatTable } from "../../table.js";

const ROOM = "world: none\nplayer: { machine: beast.yaml }\n";
const BEAST = `id: beast
params: { hp: 10, distance: 9999 }
tuning: { speed: 1, delay: 1s }
any: [{ to: dead, when: hp <= 0 }]
states:
  idle: { transitions: [{ to: chase, when: distance < speed * 100 }] }
  chase: { transitions: [{ to: idle, after: delay }] }
  dead:`;

const rowsOf = (count: number) =>
  Array.from({ length: count }, (_, index) => ({
    name: `beast${index}`,
    hp: index + 1,
    speed: (index % 90) + 0.5,
    delay: `${index % 900}ms`,
    rare: index % 7 === 0,
    price: index * 3,
    drop: `item${index % 50}`,
    note: "Small, and quick",
  }));
type Rows = ReturnType<typeof rowsOf>;

const separated = (rows: Rows, separator: string, write: (cell: unknown) => string) =>
  [Object.keys(rows[0]), ...rows.map((row) => Object.values(row).map(write))]
    .map((cells) => cells.join(separator))
    .join("\r\n");
const yamlOf = (row: object) => Object.entries(row).map(([key, value]) => `${key}: ${value}`);

const FORMATS: Record<string, (rows: Rows) => string> = {
  "plain.csv": (rows) => separated(rows, ",", (cell) => (String(cell).includes(",") ? `"${cell}"` : String(cell))),
  "german.csv": (rows) =>
    `Beasts\n${separated(rows, ";", (cell) => (typeof cell === "number" ? String(cell).replace(".", ",") : String(cell)))}`,
  "tabs.tsv": (rows) => separated(rows, "\t", String),
  "list.yaml": (rows) => rows.map((row) => `- ${yamlOf(row).join("\n  ")}`).join("\n"),
  "map.json": (rows) => JSON.stringify(Object.fromEntries(rows.map(({ name, ...row }) => [name, row]))),
};

const folder = mkdtempSync(join(tmpdir(), "tickstate-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
writeFileSync(join(folder, "beast.yaml"), BEAST);

/** The first load, and the best of three. */
async function measure(file: string, count: number, more = ""): Promise<string[]> {
  writeFileSync(join(folder, file), FORMATS[file](rowsOf(count)));
  writeFileSync(join(folder, "room.yaml"), `${ROOM}tables: { beasts: ${file} }\n${more}`);
  const times: number[] = [];
  for (let run = 0; run < 3; run++) {
    const start = performance.now();
    await loadGame(folder);
    times.push(performance.now() - start);
  }
  const figures = [count, statSync(join(folder, file)).size / 1024, times[0], Math.min(...times)];
  return [more ? `${file}, as kinds` : file, ...figures.map((value) => figure(value))];
}

const results = [["File", "Rows", "KiB", "First, ms", "Best, ms"]];
for (const file of Object.keys(FORMATS))
  for (const count of [10_000, 100_000]) results.push(await measure(file, count));
results.push(await measure("plain.csv", 1000, "npcs: { wild: { table: beasts, machine: beast.yaml } }"));
console.log(`${describeHardware()}\n\n${formatTable(results)}`);
