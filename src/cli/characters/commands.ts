import { once } from "node:events";
import { createReadStream, existsSync } from "node:fs";
import { createInterface } from "node:readline";
import { loadGame } from "../../content/index.js";
import { oneLine } from "../../fsm/internal.js";
import { type Character, readCharacter, type Entry } from "../../game/internal.js";
import { ReportedFailure } from "../failure.js";
import { shipped, shippedGames } from "../paths.js";
import { edited, type Edits } from "./edit.js";
import { ID, StoredCharacters, type StoreOptions } from "./stored.js";

const HEADINGS = ["Id", "Name", "Class", "Map", "Owner", "Status"];

export function list(game: string, options: StoreOptions): Promise<void> {
  return StoredCharacters.use(game, options, async ({ all }) => {
    const rows: string[][] = [];
    for await (const { key, character, damage } of all.entries()) {
      const { name = "", owner = "", kind = "", map = "", room } = character ?? {};
      rows.push([key, name, kind, map, owner, damage ? "damaged" : room ? `in room ${room}` : ""].map(oneLine));
    }
    console.log(rows.length > 0 ? inColumns([HEADINGS, ...rows]) : "It has no characters.");
  });
}

function inColumns(rows: string[][]): string {
  const widths = rows[0].map((_, column) => rows.reduce((width, row) => Math.max(width, row[column].length), 0));
  const lineOf = (row: string[]) => row.map((cell, column) => cell.padEnd(widths[column])).join("  ");
  return rows.map((row) => lineOf(row).trimEnd()).join("\n");
}

export function show(game: string, who: string, options: StoreOptions): Promise<void> {
  return StoredCharacters.use(game, options, async (stored) => {
    const entry = await stored.find(who);
    const { room } = whole(entry);
    console.log(toJson(entry, 2));
    if (room) console.error(`It is in play in room ${room}. These are the values with which it came in.`);
  });
}

export function edit(game: string, who: string, params: string[], options: StoreOptions & Omit<Edits, "params">) {
  return StoredCharacters.use(game, options, async (stored) => {
    const rules = await loadGame(!existsSync(game) && shippedGames().includes(game) ? shipped(`rooms/${game}`) : game);
    const entry = await stored.find(who);
    await stored.replace(entry, edited(whole(entry), { ...options, params }, rules));
    console.log(`Changed ${entry.key}.`);
  });
}

export function remove(game: string, who: string, options: StoreOptions): Promise<void> {
  return StoredCharacters.use(game, options, async (stored) => {
    const entry = await stored.find(who);
    await stored.replace(entry, undefined);
    console.log(`Deleted ${entry.key}.`);
  });
}

export function exportAll(game: string, options: StoreOptions): Promise<void> {
  return StoredCharacters.use(game, options, async ({ all }) => {
    let isWhole = true;
    for await (const entry of all.entries()) {
      if (entry.damage) {
        isWhole = false;
        console.error(`${entry.key} is damaged, and is left out. ${entry.damage}`);
      } else if (!process.stdout.write(`${toJson(entry)}\n`)) await once(process.stdout, "drain");
    }
    if (!isWhole) throw new ReportedFailure();
  });
}

/** A whole character is never replaced, since an older copy would double what it has given away since. */
export function importAll(game: string, file: string, options: StoreOptions): Promise<void> {
  return StoredCharacters.use(game, options, async (stored) => {
    const read: [id: string, character: Character][] = [];
    let line = 0;
    for await (const text of createInterface({ input: createReadStream(file), crlfDelay: Infinity })) {
      line++;
      try {
        if (text.trim() === "") continue;
        const { id, ...character } = JSON.parse(text.trim());
        if (!ID.test(id)) throw new Error("Its id is wrong.");
        read.push([id, readCharacter(character)]);
      } catch (error) {
        throw new Error(`${file}:${line}: ${(error as Error).message} Nothing has been imported.`, { cause: error });
      }
    }
    let count = 0;
    for (const [id, character] of read) {
      const entry = await stored.all.read(id);
      if (entry.character) continue;
      await stored.replace(entry, character);
      count++;
    }
    console.log(`Imported ${count} of ${read.length}. Those that the store has already are left as they are.`);
  });
}

function whole({ key, character, damage }: Entry): Character {
  if (!character) throw new Error(`${key} is damaged. ${damage} Import it from an export, or delete it.`);
  return character;
}

/** JSON leaves as they are some characters that a terminal obeys. */
function toJson({ key, character }: Entry, indent?: number): string {
  const json = JSON.stringify({ id: key, ...character }, undefined, indent);
  return json.replace(/[\x7f-\x9f]/g, (control) => `\\u00${control.charCodeAt(0).toString(16)}`);
}
