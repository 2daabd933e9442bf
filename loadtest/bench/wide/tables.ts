import assert from "node:assert/strict";
import { loadGame } from "../../../src/content/index.js";
import { newFolder, writeFiles } from "../support.js";
import { type Case, type Group, SECOND_MS, sizesFrom, timeAwaited } from "./case.js";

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

function loading(name: string, smallest: number, file: string, npcs = ""): Case {
  return {
    name,
    sizes: sizesFrom(smallest),
    unit: "rows",
    budgetMs: SECOND_MS,
    async measure(count) {
      const room = `${ROOM}tables: { beasts: ${file} }\n${npcs}`;
      const files = { "room.yaml": room, "beast.yaml": BEAST, [file]: FORMATS[file](rowsOf(count)) };
      const folder = writeFiles(newFolder(), files);
      const { ms, result } = await timeAwaited(() => loadGame(folder));
      assert.equal(result.data.tables!.beasts.keys.length, count);
      assert.equal(result.data.kinds.length, npcs ? 1 + count : 1);
      return { ms };
    },
  };
}

export const tables: Group = {
  title: "the CPU of loading a game with one table of 8 columns",
  cases: [
    ...Object.keys(FORMATS).map((file) => loading(file, 1000, file)),
    loading("as kinds", 10, "plain.csv", "npcs: { wild: { table: beasts, machine: beast.yaml } }"),
  ],
};
