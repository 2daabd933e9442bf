import { type Column, isIdentifier, LIMITS, quote, suggest, type Table } from "../../fsm/internal.js";
import type { SourceLocation, Sources } from "../source/sources.js";
import { type DecimalMark, type Reading, readShown, readValue, type Shown } from "./cells.js";
import { type Grid, type Row, TABLE_LIMITS } from "./grid.js";

const TOTAL = /^((grand )?totals?|sum|summe|gesamt|totale|totaal|suma|razem|итого|合計|合计):?$/i;

/** What the room file says of how to read a table. */
export interface TableSettings {
  public?: boolean;
  decimal?: DecimalMark;
  text?: string[];
}

/** A column whose type is known, but not yet the decimal mark of its numbers. */
interface Draft extends Pick<Column, "name" | "type"> {
  index: number;
  readings: (Reading | undefined)[];
}

/** The start of a message about one cell. */
export function describeCell({ number }: Pick<Row, "number">, column: string): string {
  return `Row ${number}, column ${quote(column)}:`;
}

/** A heading as expressions write it: `Max HP` is `maxHp`. */
function nameOf(heading: string): string {
  const typed = heading.normalize();
  if (isIdentifier(typed)) return typed;
  const words = typed.toLowerCase().match(/[\p{L}\p{M}\p{N}_]+/gu) ?? [];
  return words.map((word, index) => (index === 0 ? word : word[0].toUpperCase() + word.slice(1))).join("");
}

/** Gives each column of a grid its name, its type and its values. */
export class TableBuilder {
  private isBroken = false;

  constructor(
    private readonly grid: Grid,
    private readonly file: string,
    private readonly settings: TableSettings,
    private readonly sources: Sources,
  ) {}

  /** `namedAt` is where the settings are. Undefined if anything is wrong. */
  build(namedAt: SourceLocation | undefined): Table | undefined {
    const [key, ...names] = this.readNames();
    if (this.isBroken) return undefined;
    const textColumns = (this.settings.text ?? []).map((name) => nameOf(name).toLowerCase());
    for (const [index, wanted] of textColumns.entries()) {
      if ([key, ...names].some((name) => name.toLowerCase() === wanted)) continue;
      const written = this.settings.text![index];
      this.sources.error(namedAt, `The table has no column ${quote(written)}.`, suggest(written, [key, ...names]));
    }
    const isText = (name: string) => textColumns.includes(name.toLowerCase());
    const keys = this.readKeys(key, isText(key));
    const drafts = names.map((name, index) => this.draft(name, index + 1, isText(name)));
    const mark = this.settings.decimal ?? decimalMarkOf(drafts);
    const columns = drafts.map((draft) => ({ name: draft.name, type: draft.type, values: this.valuesOf(draft, mark) }));
    return this.isBroken ? undefined : { key, keys, columns, isPublic: this.settings.public ?? false };
  }

  private error(line: number, message: string, remedy: string): null {
    this.isBroken = true;
    this.sources.error({ file: this.file, line }, message, remedy);
    return null;
  }

  private cellError(row: Row, column: string, message: string, remedy: string): null {
    return this.error(row.line, `${describeCell(row, column)} ${message}`, remedy);
  }

  private readNames(): string[] {
    const taken = new Map<string, string>();
    return this.grid.headings.map(({ text, line }, index) => {
      const name = nameOf(text) || text;
      const earlier = taken.get(name.toLowerCase());
      if (name.length > LIMITS.nameLength || (index > 0 && !isIdentifier(name))) {
        const remedy = `The first row must name the columns. Start each name with a letter, keep it within ${LIMITS.nameLength} characters, and avoid the words of conditions.`;
        this.error(line, `${quote(text)} cannot name a column.`, remedy);
      } else if (earlier !== undefined) {
        this.error(line, `The columns ${quote(earlier)} and ${quote(text)} have the same name.`, "Rename one.");
      }
      // A map's keys have no heading, so its rows may have a cell called key.
      if (index > 0 || this.grid.isFromSpreadsheet) taken.set(name.toLowerCase(), text);
      return name;
    });
  }

  private readKeys(name: string, isText: boolean): Table["keys"] {
    const seen = new Map<string, Row>();
    const keys = this.grid.rows.map((row) => {
      const key = String(row.cells[0] ?? "");
      const earlier = seen.get(key);
      if (key === "") this.cellError(row, name, "the key is empty.", "Give the row a key, or remove it.");
      else if (this.read(row, 0, name) && earlier)
        this.cellError(row, name, `${quote(key)} is also the key of row ${earlier.number}.`, "Rename or remove one.");
      else seen.set(key, row);
      return key;
    });
    const last = this.grid.rows.at(-1);
    if (last && this.grid.isFromSpreadsheet && TOTAL.test(keys.at(-1)!)) {
      const message = `The last row, ${quote(keys.at(-1))}, looks like a sum, but is read as any other.`;
      this.sources.warn({ file: this.file, line: last.line }, message, "Remove it, or move it up if it is meant.");
    }
    const isNumber = (key: string) => /^-?\d/.test(key) && String(Number(key)) === key;
    return !isText && keys.length > 0 && keys.every(isNumber) ? keys.map(Number) : keys;
  }

  /** Undefined if the cell is empty or wrong. */
  private read(row: Row, index: number, name: string): Reading | undefined {
    const cell = row.cells[index] ?? null;
    if (cell === null) return undefined;
    if (typeof cell === "string" && cell.length > TABLE_LIMITS.cellLength)
      return void this.cellError(row, name, `the cell has more than ${TABLE_LIMITS.cellLength} characters.`, "Cut it.");
    const reading = this.grid.isFromSpreadsheet ? readShown(cell as string) : readValue(cell);
    if (reading.type !== "error") return reading;
    return void this.cellError(row, name, `${quote(cell)} is a spreadsheet's error.`, "Mend it there, and save again.");
  }

  /** A column is of numbers or booleans if at least half of its cells are. Any others are then strays. */
  private draft(name: string, index: number, isText: boolean): Draft {
    const readings = this.grid.rows.map((row) => this.read(row, index, name));
    const counts = { number: 0, boolean: 0, text: 0, error: 0 };
    for (const reading of readings) if (reading) counts[reading.type]++;
    const most = counts.boolean > counts.number ? "boolean" : "number";
    return { name, index, readings, type: isText || counts.text > counts[most] ? "text" : most };
  }

  private valuesOf({ name, index, type, readings }: Draft, mark: DecimalMark | undefined): Column["values"] {
    const units = new Set(readings.map((reading) => (reading as Shown | undefined)?.unit));
    return this.grid.rows.map((row, at) => {
      const [cell, reading] = [row.cells[index], readings[at]];
      if (!reading) return null;
      if (type === "text") return String(cell);
      const fail = (message: string, remedy: string) => this.cellError(row, name, `${quote(cell)} ${message}`, remedy);
      if (reading.type === "boolean" && type === "boolean") return reading.value;
      if (reading.type !== "number" || type !== "number") {
        const wanted = type === "number" ? "a number" : "true or false";
        const remedy = `Write ${wanted}, or leave it empty. If the column is text, write text: [${name}] beside the table's file in the room file.`;
        return fail(`is not ${wanted}, as the rest of the column is.`, remedy);
      }
      const { ".": withPoint, ",": withComma } = reading.values;
      const value =
        withPoint === undefined ? withComma! : withComma === undefined ? withPoint : reading.values[mark ?? "."]!;
      if (!mark && withPoint !== undefined && withComma !== undefined && withPoint !== withComma) {
        const remedy = `Write decimal: "." or decimal: "," beside the table's file in the room file.`;
        return fail(`could be ${withPoint} or ${withComma}, and nothing else in the file tells which.`, remedy);
      }
      if (!reading.unit && ((units.has("ms") && value !== 0) || (units.has("%") && Math.abs(value) > 1)))
        return fail(`has no unit, where others have ${units.has("ms") ? "ms" : "%"}.`, "Give it its unit.");
      return value;
    });
  }
}

/** The mark that the file's numbers show to be the decimal one, if they agree. */
function decimalMarkOf(drafts: Draft[]): DecimalMark | undefined {
  const marks = new Set<DecimalMark>();
  for (const { readings } of drafts.filter(({ type }) => type === "number")) {
    for (const reading of readings) {
      // A spreadsheet keeps a time as it was typed, so that says nothing of its language.
      if (reading?.type !== "number" || reading.unit?.endsWith("s")) continue;
      if (reading.values[","] === undefined) marks.add(".");
      if (reading.values["."] === undefined) marks.add(",");
    }
  }
  return marks.size === 1 ? [...marks][0] : undefined;
}
