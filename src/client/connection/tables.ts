import type { Scalar } from "../../fsm/index.js";
import type { Table } from "../../fsm/internal.js";

/** Tables by name. Each has its rows by key, and a row has its cells by column. An empty cell is left out. */
export type Tables = Readonly<Record<string, Readonly<Record<string, Readonly<Record<string, Scalar>>>>>>;

export function plainTables(tables: Record<string, Table> = {}): Tables {
  return Object.fromEntries(Object.entries(tables).map(([name, table]) => [name, rowsOf(table)]));
}

function rowsOf({ keys, columns }: Table): Tables[string] {
  const cellsOf = (row: number) =>
    columns.flatMap(({ name, values }) => (values[row] === null ? [] : [[name, values[row]]]));
  return Object.fromEntries(keys.map((key, row) => [key, Object.fromEntries(cellsOf(row))]));
}
