import { dirname, relative } from "node:path";
import { distance } from "fastest-levenshtein";
import type { Machine } from "../../fsm/index.js";
import { type Column, parseSeconds, quote, type Raw } from "../../fsm/internal.js";
import { look } from "../art/look.js";
import type { NamedFile } from "../code/code.js";
import { machineFrom, resolveBeside, type Scope } from "../machines/machines.js";
import { typeOfDeclared } from "../machines/parts.js";
import { entriesIn, type Entry, type SourceLocation, Sources } from "../source/sources.js";
import { describeCell } from "../tables/columns.js";
import type { LoadedTable } from "../tables/tables.js";
import type { ListedKind } from "./kinds.js";
import { kind, kindName } from "./room-file.js";

/** The keys of a kind that a column can set. `look` is then the sheet, and `include` files with commas between. */
const SETTINGS = Object.keys(kind.shape).filter((key) => key !== "poses");
const FILE_SETTINGS = ["machine", "include", "look"];

/** An entry of `npcs` that names a table. */
export interface Group extends Pick<ListedKind, "name" | "path" | "locationOf"> {
  roomFile: string;
  scope: Scope;
  /** Reads the group's machine or the one given, with these parts before the group's. */
  readMachine(file: NamedFile | undefined, parts: NamedFile[]): Machine | undefined;
  hasMachine: boolean;
}

/** A kind of NPC for each row of a table. */
export class TableKinds {
  /** By the cells that name a row's files. Each is read and checked once, however many rows have it. */
  private readonly bases = new Map<string, Machine | undefined>();
  private readonly columns: Map<string, Column>;

  constructor(
    private readonly group: Group,
    private readonly loaded: LoadedTable,
    private readonly sources: Sources,
  ) {
    this.columns = new Map(loaded.table.columns.map((column) => [column.name.toLowerCase(), column]));
  }

  read(): ListedKind[] {
    const kinds = this.loaded.table.keys.map((key, row) => this.readRow(String(key), row));
    this.warnOfMisspelt();
    return kinds;
  }

  private readRow(name: string, row: number): ListedKind {
    const { group, loaded, bases } = this;
    const { error } = kindName.safeParse(name);
    if (error) {
      const message = `${quote(name)} cannot name a kind: ${error.issues[0].message}.`;
      this.error(row, loaded.table.key, message, "Give it a key such as cave_bat. Its title can go under labels.");
    }
    const files = JSON.stringify([this.cell(row, "machine"), this.cell(row, "include")]);
    const isRepeat = bases.has(files);
    if (!isRepeat) bases.set(files, this.readBase(row));
    const base = bases.get(files);
    const settings = this.settingsOf(row);
    return {
      name,
      role: "npc",
      path: group.path,
      machine: base && !error ? this.machineOf(base, row) : undefined,
      row: { group: group.name, isRepeat, ...settings },
      locationOf: (...keys) => {
        const isInRow = keys.length === 0 || (this.cell(row, keys[0]) !== null && (keys[1] ?? "sheet") === "sheet");
        return isInRow ? this.locationOf(row) : group.locationOf(...keys);
      },
    };
  }

  private cell(row: number, name: string): Column["values"][number] {
    return this.columns.get(name.toLowerCase())?.values[row] ?? null;
  }

  private locationOf(row: number): SourceLocation {
    return { file: this.loaded.file, line: this.loaded.rows[row].line };
  }

  private error(row: number, column: string, message: string, remedy: string): undefined {
    const typed = this.columns.get(column.toLowerCase())?.name ?? column;
    return this.sources.error(this.locationOf(row), `${describeCell(this.loaded.rows[row], typed)} ${message}`, remedy);
  }

  private readBase(row: number): Machine | undefined {
    const named = (path: unknown): NamedFile => ({
      path: resolveBeside(this.loaded.file, String(path).trim()),
      location: this.locationOf(row),
    });
    const [machine, include] = [this.cell(row, "machine"), this.cell(row, "include")];
    if (machine === null && !this.group.hasMachine) {
      const remedy = `Name one in that column, or give ${this.group.name} a machine in the room file.`;
      return this.error(row, "machine", "this kind has no machine.", remedy);
    }
    const parts = include === null ? [] : String(include).split(/[,;]/).map(named);
    return this.group.readMachine(machine === null ? undefined : named(machine), parts);
  }

  private settingsOf(row: number): Pick<NonNullable<ListedKind["row"]>, "settings" | "look"> {
    const settings: Raw = {};
    for (const key of SETTINGS.filter((key) => !FILE_SETTINGS.includes(key) && this.cell(row, key) !== null)) {
      const cell = this.cell(row, key);
      const value = key === "touches" && typeof cell === "string" ? cell.trim().split(/\s*[,;]\s*/) : cell;
      const { error } = kind.shape[key as keyof typeof kind.shape].safeParse(value);
      if (!error) settings[key] = value;
      else {
        const message = `${quote(value)} cannot be a kind's ${key}: ${error.issues[0].message.replace("Invalid input: ", "")}.`;
        this.error(row, key, message, "Change it, or rename the column if it means something else.");
      }
    }
    const sheet = this.cell(row, "look");
    if (sheet === null) return { settings };
    const path = relative(dirname(this.group.roomFile), resolveBeside(this.loaded.file, String(sheet)));
    return { settings, look: look.parse({ sheet: path }) };
  }

  /** The base with the row's values. They keep the base's lines, so that what is said of the machine is said once. */
  private machineOf(base: Machine, row: number): Machine | undefined {
    const { sources } = this;
    const withValues = (map: object) =>
      sources.assemble(
        entriesIn(map).map(([name, declared, site]) => [name, this.valueOf(row, name, declared), site]),
        [map],
      );
    const entries = entriesIn(base.definition).map(([key, value, site]): Entry => [
      key,
      (key === "params" || key === "tuning") && value ? withValues(value) : value,
      site,
    ]);
    const trial = new Sources();
    const machine = machineFrom(
      sources.assemble(entries, [base.definition]),
      this.loaded.file,
      this.group.scope,
      trial,
    );
    for (const { message, remedy } of trial.problems.filter(({ severity }) => severity === "error"))
      sources.error(this.locationOf(row), `Row ${this.loaded.rows[row].number}: ${message}`, remedy);
    return machine;
  }

  private valueOf(row: number, name: string, declared: unknown): unknown {
    const cell = this.cell(row, name);
    if (cell === null) return declared;
    if (typeof declared === "boolean" && (cell === 0 || cell === 1)) return cell === 1;
    const wanted = typeOfDeclared(declared);
    if (typeOfDeclared(cell) !== wanted) {
      this.error(
        row,
        name,
        `${quote(cell)} cannot set ${quote(name)}, which is ${wanted}.`,
        "Change it, or rename the column.",
      );
      return declared;
    }
    // The inspector knows a time by its unit.
    const isTime = parseSeconds(declared) !== undefined && parseSeconds(`${cell}s`) !== undefined;
    return isTime ? `${cell}s` : cell;
  }

  /** Any other column is data for expressions, unless it is nearly the name of something that no column sets. */
  private warnOfMisspelt(): void {
    const { table, file, headingLines } = this.loaded;
    const definitions = [...this.bases.values()].flatMap((base) => base?.definition ?? []);
    const known = [...definitions.flatMap(({ params, tuning }) => Object.keys({ ...params, ...tuning })), ...SETTINGS];
    table.columns.forEach(({ name }, index) => {
      const typed = name.toLowerCase();
      if (known.some((other) => other.toLowerCase() === typed)) return;
      const near = known.find((other) => !this.columns.has(other.toLowerCase()) && isNear(typed, other.toLowerCase()));
      const message = `The column ${quote(name)} sets nothing in ${this.group.name}.`;
      if (near) this.sources.warn({ file, line: headingLines[index] }, message, `Did you mean ${quote(near)}?`);
    });
  }
}

/** Short names and those with another first letter, such as `xp` and `hp` or `weight` and `height`, are other words. */
function isNear(typed: string, known: string): boolean {
  if (typed.replaceAll("_", "") === known.replaceAll("_", "")) return true;
  if (known.length < 4 || typed[0] !== known[0]) return false;
  const isShuffled = [...typed].sort().join() === [...known].sort().join();
  return distance(typed, known) <= (known.length > 7 || isShuffled ? 2 : 1);
}
