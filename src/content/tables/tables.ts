import { z } from "zod";
import { isRaw, type Raw, type Table } from "../../fsm/internal.js";
import { resolveBeside } from "../machines/machines.js";
import type { SourceLocation, Sources } from "../source/sources.js";
import { TableBuilder, type TableSettings } from "./columns.js";
import { readCsv } from "./csv.js";
import { type Grid, GridError, type Row, TABLE_LIMITS } from "./grid.js";
import { readStructured } from "./structured.js";

const WORKBOOK = /\.(xls[xmb]?|f?ods|numbers)$/i;

/** A table in the room file. Its file alone is short for `{ file }`. */
export const tableEntry = z.strictObject({
  file: z.string().describe("A CSV, TSV, YAML or JSON file. Its first column is the key."),
  public: z.boolean().optional().describe("Whether clients are sent it."),
  decimal: z.enum([".", ","]).optional().describe("The decimal mark, for a file in which 1,000 could be one."),
  text: z.array(z.string()).optional().describe("Columns that are text even though they look like numbers."),
});

/** A table, with where its rows are written. */
export interface LoadedTable {
  table: Table;
  file: string;
  /** The line of each of `table.columns`. */
  headingLines: number[];
  rows: Pick<Row, "number" | "line">[];
}

/** Each table of a room file by its name. One that cannot be read is undefined. */
export type LoadedTables = Map<string, LoadedTable | undefined>;

export function readTables(roomFile: string, raw: Raw, sources: Sources): LoadedTables {
  const entries = Object.entries(isRaw(raw.tables) ? raw.tables : {}).map(([name, written]) => {
    // The check of the room file reports an entry that is wrong.
    const { data } = tableEntry.safeParse(typeof written === "string" ? { file: written } : written);
    const location = sources.locationAtPath(raw, ["tables", name]);
    return [name, data && readTable(resolveBeside(roomFile, data.file), data, sources, location)] as const;
  });
  return new Map(entries);
}

/** The tables that were read, as a game's data holds them. */
export function tablesOf(loaded: LoadedTables): Record<string, Table> {
  return Object.fromEntries([...loaded].flatMap(([name, one]) => (one ? [[name, one.table]] : [])));
}

export function readTable(
  file: string,
  settings: TableSettings,
  sources: Sources,
  namedAt?: SourceLocation,
): LoadedTable | undefined {
  try {
    const grid = readGrid(file, sources, namedAt);
    const table = grid && new TableBuilder(grid, file, settings, sources).build(namedAt);
    return table && { table, file, headingLines: grid.headings.slice(1).map(({ line }) => line), rows: grid.rows };
  } catch (error) {
    if (!(error instanceof GridError)) throw error;
    return sources.error({ file, line: error.line }, error.message, error.remedy);
  }
}

function readGrid(file: string, sources: Sources, namedAt: SourceLocation | undefined): Grid | undefined {
  if (WORKBOOK.test(file)) {
    const remedy = "Save or export the sheet as CSV, and name that file.";
    return sources.error(namedAt ?? { file }, `${file} is a spreadsheet's own file, which is not read.`, remedy);
  }
  if (/\.(ya?ml|jsonc?)$/i.test(file)) {
    const text = sources.readText(file, TABLE_LIMITS.bytes, namedAt);
    return text === undefined ? undefined : readStructured(text, /\.jsonc?$/i.test(file));
  }
  const bytes = sources.readBytes(file, TABLE_LIMITS.bytes, namedAt);
  return bytes && readCsv(bytes);
}
