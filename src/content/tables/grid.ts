import { Mistake } from "../../fsm/internal.js";

export const TABLE_LIMITS = {
  bytes: 16 * 1024 * 1024,
  rows: 100_000,
  columns: 256,
  cells: 2_000_000,
  cellLength: 4096,
};

/** Null if it is empty. Only YAML and JSON have numbers and booleans at this stage. */
export type Cell = string | number | boolean | null;

export interface Row {
  /** As a spreadsheet numbers it. In YAML and JSON, its place among the rows. */
  number: number;
  line: number;
  /** The key is first. Empty cells at the end may be left out. */
  cells: Cell[];
}

/** A table as its file has it, before any column has a type. */
export interface Grid {
  /** Each column's name as it is written, and the line on which it first is. */
  headings: { text: string; line: number }[];
  rows: Row[];
  /** Whether numbers and booleans are written as a spreadsheet shows them, in the language of whoever saved it. */
  isFromSpreadsheet: boolean;
}

/** What stops a table's file from being read any further. */
export class GridError extends Mistake {
  constructor(
    readonly line: number | undefined,
    message: string,
    remedy: string,
  ) {
    super(message, remedy);
  }
}

export function assertSize(rows: number, columns: number): void {
  for (const [what, count] of [
    ["rows", rows],
    ["columns", columns],
    ["cells", rows * columns],
  ] as const) {
    if (count <= TABLE_LIMITS[what]) continue;
    const limit = TABLE_LIMITS[what].toLocaleString("en-US");
    throw new GridError(undefined, `The table has more than ${limit} ${what}.`, "Split it.");
  }
}
