import { BOOLEAN, DataMap, type MapType, NUMBER, type Query, SIZES, type Table, TEXT } from "../../fsm/internal.js";

const COLUMN_TYPES = { number: NUMBER, boolean: BOOLEAN, text: TEXT };

/** All machines of a game share one copy. */
const rowsByTable = new WeakMap<Table, DataMap>();

export function tableQuery(name: string, table: Table & { isLacking?: boolean }): Query {
  const fields = table.columns.map(({ name, type }) => ({ name, type: COLUMN_TYPES[type], initial: emptyCell(type) }));
  const key = typeof table.keys[0] === "number" ? NUMBER : TEXT;
  const type: MapType = { kind: "map", key, of: { kind: "record", fields }, max: SIZES.collection.most, table: name };
  if (table.isLacking) return { type, isRemote: true, answer: (asker) => asker.abort() };
  if (!rowsByTable.has(table)) rowsByTable.set(table, rowsOf(table));
  const constant = rowsByTable.get(table)!;
  return { type, isRemote: !table.isPublic, constant, answer: () => constant };
}

/** What a client is told of a table that it is not sent, so that it can check a machine which reads it. */
export function withoutRows({ key, keys, columns }: Table): Table & { isLacking: true } {
  return {
    key,
    keys: typeof keys[0] === "number" ? [0] : [],
    columns: columns.map(({ name, type }) => ({ name, type, values: [] })),
    isPublic: false,
    isLacking: true,
  };
}

function rowsOf({ keys, columns }: Table): DataMap {
  const rowAt = (index: number) =>
    columns.map(({ type, values }) => {
      const cell = values[index] ?? emptyCell(type);
      return typeof cell === "boolean" ? Number(cell) : cell;
    });
  return DataMap.from(keys.map((key, index) => [key, rowAt(index)]));
}

function emptyCell(type: string): number | string {
  return type === "text" ? "" : 0;
}
