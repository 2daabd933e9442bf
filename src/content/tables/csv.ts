import { CsvError, type Options, parse } from "csv-parse/sync";
import { quote } from "../../fsm/internal.js";
import { COMMON_MISTAKES } from "../source/document.js";
import { assertSize, type Grid, GridError, type Row, TABLE_LIMITS } from "./grid.js";

/** In order of preference, since a comma may also be in a number or a sentence. */
const SEPARATORS = ["\t", ";", ",", "|"];
const SEPARATOR_LINE = /^"?sep=(.)"?[\t;,]*\n/i;
/** How many rows at the top decide the separator and the header, empty ones included. */
const SAMPLE_ROWS = 50;
const SAMPLE_LENGTH = 256 * 1024;
const SAVE_AS_UTF8 = 'Save it as "CSV UTF-8" in Excel, or with the character set Unicode (UTF-8) elsewhere.';

/** Reads separated values as any spreadsheet saves them. */
export function readCsv(bytes: Uint8Array): Grid {
  const whole = decode(bytes).replace(/\r\n?/g, "\n");
  const [separatorLine = "", declared] = SEPARATOR_LINE.exec(whole) ?? [];
  const text = withoutEmptyEnd(whole.slice(separatorLine.length));
  const firstLine = declared ? 2 : 1;
  const layouts = (declared ? [declared] : SEPARATORS).map((separator) => layoutOf(text, separator, firstLine));
  const { separator, header } = layouts.reduce((best, layout) => (layout.fit > best.fit ? layout : best));
  if (!header) throw new GridError(1, "The table is empty.", "Name its columns in the first row.");

  // Starting at the header, since the parser is slow on rows that differ in length from the first.
  const [, ...below] = split(text.slice(startOfLine(text, header.line - firstLine)), separator, header, {
    to: TABLE_LIMITS.rows + 2,
  });
  assertSize(below.length, header.cells.findLastIndex(Boolean) + 1);
  const rows = below.filter((row) => filled(row) > 0);
  const named = header.cells.flatMap((name, column) => (name ? column : []));
  for (const row of rows) {
    const mistake = COMMON_MISTAKES.find(([pattern]) => pattern.test(String(row.cells[0])));
    if (mistake) throw new GridError(row.line, mistake[1], mistake[2]);
    assertNamed(row, header, separator);
  }
  return {
    headings: named.map((column) => ({ text: header.cells[column] as string, line: header.line })),
    rows: rows.map((row) => ({ ...row, cells: named.map((column) => row.cells[column] ?? null) })),
    isFromSpreadsheet: true,
  };
}

/** UTF-16 is known by its byte order mark. Nothing tells one older encoding from another, so those are refused. */
function decode(bytes: Uint8Array): string {
  const mark = (bytes[0] << 8) | bytes[1];
  const encoding = mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8";
  const text = new TextDecoder(encoding).decode(bytes);
  const at = text.search(/[\uFFFD\0]/);
  if (at < 0) return text;
  const line = text.slice(0, at).split(/\r\n?|\n/).length;
  throw new GridError(line, "This line is not UTF-8 text, and its encoding cannot be known.", SAVE_AS_UTF8);
}

/** A spreadsheet may save a million empty rows that once had a format. */
function withoutEmptyEnd(text: string): string {
  let end = text.length;
  while (end > 0 && "\n \t;,".includes(text[end - 1])) end--;
  const lineEnd = text.indexOf("\n", end);
  return lineEnd < 0 ? text : text.slice(0, lineEnd);
}

function startOfLine(text: string, index: number): number {
  let offset = 0;
  for (let line = 0; line < index; line++) offset = text.indexOf("\n", offset) + 1;
  return offset;
}

function filled({ cells }: Row): number {
  return cells.filter(Boolean).length;
}

function split(text: string, separator: string, first: Omit<Row, "cells">, options: Options): Row[] {
  let { line } = first;
  const rowsOf = (records: string[][]) =>
    records.map((record, index): Row => {
      const row = { number: first.number + index, line, cells: record.map((cell) => cell.trim() || null) };
      for (const cell of record) if (cell.includes("\n")) line += cell.split("\n").length - 1;
      line++;
      return row;
    });
  const read = (more: Options) =>
    parse(text, {
      delimiter: separator,
      record_delimiter: "\n",
      relax_column_count: true,
      relax_quotes: true,
      ltrim: true,
      // The rest of a row that is too wide is one cell, and so costs little.
      ignore_last_delimiters: 2 * TABLE_LIMITS.columns,
      ...options,
      ...more,
    }).map((record) => withoutEmptyRest(record, separator));
  try {
    return rowsOf(read({}));
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // The parser gives the line at which the file ran out, so the rows before the broken one are counted.
    if (error.records) rowsOf(read({ to: Number(error.records) }));
    throw new GridError(line, "A quote in this row is never closed.", 'Close it. Inside quotes, write a quote as "".');
  }
}

function withoutEmptyRest(record: string[], separator: string): string[] {
  const isCut = record.length === 2 * TABLE_LIMITS.columns;
  return isCut ? record.with(-1, record.at(-1)!.replaceAll(separator, "")) : record;
}

/** The header that a separator would give, and how many rows at the top would fit under it. */
function layoutOf(text: string, separator: string, line: number) {
  const options = { to: SAMPLE_ROWS, skip_records_with_error: true };
  const rows = split(text.slice(0, SAMPLE_LENGTH), separator, { number: 1, line }, options).filter(filled);
  const header = headerOf(rows);
  const fits = ({ cells }: Row) => cells.length > 1 && cells.findLastIndex(Boolean) < header!.cells.length;
  const isSplit = header && header.cells.length > 1;
  // A spreadsheet fills a title's row with separators too, so those rows count.
  return { separator, header, fit: isSplit ? 1 + rows.filter(fits).length : separator === "," ? 0.5 : 0 };
}

/** The first row that is no title. A title has one cell, or is narrower than the table and set off by an empty row. */
function headerOf(rows: Row[]): Row | undefined {
  const isWide = rows.filter(({ cells }) => cells.length > 1).length * 2 > rows.length;
  const wide = rows.filter((row) => filled(row) > 1);
  if (!isWide || wide.length === 0) return rows[0];
  const next = rows.find((row, index) => row.number > wide[0].number && row.number > rows[index - 1].number + 1);
  const isTitled =
    next &&
    wide.every((row) => row.number >= next.number || filled(row) < filled(next)) &&
    wide.every((row) => filled(row) <= filled(next)) &&
    next.cells.every((cell) => cell === null || /^\p{L}/u.test(cell as string));
  return isTitled ? next : wide[0];
}

function assertNamed({ cells, number, line }: Row, header: Row, separator: string): void {
  const column = cells.findIndex((cell, column) => cell && !header.cells[column]);
  if (column < 0) return;
  throw new GridError(
    line,
    `Row ${number} has ${quote(cells[column])} in column ${lettersOf(column)}, which has no name in row ${header.number}.`,
    `Name the column, or empty it. A cell that holds ${quote(separator)} needs quotes around it.`,
  );
}

/** A spreadsheet's name for a column: A to Z, then AA. */
function lettersOf(column: number): string {
  return (column >= 26 ? lettersOf(Math.floor(column / 26) - 1) : "") + String.fromCharCode(65 + (column % 26));
}
