/** Rows of constant data, such as a spreadsheet of items, that expressions read by key. It is plain data. */
export interface Table {
  /** The name of the first column, which holds the keys. */
  key: string;
  /** In the file's order. They are numbers if every key is a plain number, as in a table of levels. */
  keys: string[] | number[];
  /** The columns after the first. No two names differ only by case. */
  columns: Column[];
  /** Whether clients are sent it. */
  isPublic: boolean;
}

/** One column of a table. */
export interface Column {
  /** An identifier, which expressions match ignoring case. */
  name: string;
  /** Times are numbers, in seconds. */
  type: "number" | "boolean" | "text";
  /** One for each key, and null where the cell is empty. */
  values: (number | boolean | string | null)[];
}
