// js-yaml reads a large table seven times as fast as the parser of other files, which knows the line of every value.
import {
  constructFromEvents,
  CORE_SCHEMA,
  type Event,
  EVENT_ID,
  mergeTag,
  parseEvents,
  realMapTag,
  YAMLException,
} from "js-yaml";
import { stripComments } from "jsonc-parser";
import { quote, withStop } from "../../fsm/internal.js";
import { COMMON_MISTAKES } from "../source/document.js";
import { assertSize, type Cell, type Grid, GridError, type Row, TABLE_LIMITS } from "./grid.js";

const SCHEMA = CORE_SCHEMA.withTags(mergeTag, realMapTag);
const FORMS = "Write a list of rows, as in - { name: sword, price: 5 }, or keys with rows, as in sword: { price: 5 }.";

/** Reads YAML or JSON: a list of rows whose first field is the key, or a map from key to row. */
export function readStructured(written: string, isJson: boolean): Grid {
  // Without its comments, JSON is YAML.
  const { root, lines } = parseText(isJson ? stripComments(written, " ") : written.replaceAll("\u00a0", " "));
  const isList = Array.isArray(root);
  if (!isList && !(root instanceof Map)) throw new GridError(1, "This is not a table.", FORMS);

  const headings: Grid["headings"] = isList ? [] : [{ text: "key", line: 1 }];
  const columns = new Map<unknown, number>();
  const rows: Row[] = [];
  for (const [index, [key, fields]] of [...root.entries()].entries()) {
    if (key === "$schema") continue;
    const row: Row = { number: rows.length + 1, line: lines[isList ? index : index * 2], cells: [] };
    if (!isList) row.cells.push(cellOf(key, "key", row));
    if (fields !== null && !(fields instanceof Map))
      throw new GridError(row.line, `Row ${row.number} has no named cells.`, FORMS);
    for (const [name, value] of fields ?? []) {
      if (!columns.has(name)) columns.set(name, headings.push({ text: String(name).trim(), line: row.line }) - 1);
      row.cells[columns.get(name)!] = cellOf(value, name, row);
    }
    if (row.cells.length > 0) assertSize(rows.push(row), headings.length);
  }
  return { headings: headings.length > 0 ? headings : [{ text: "key", line: 1 }], rows, isFromSpreadsheet: false };
}

function cellOf(value: unknown, column: unknown, { number, line }: Row): Cell {
  if (!(value instanceof Object)) return value === "" ? null : (value as Cell);
  const message = `Row ${number}, column ${quote(String(column))}: a cell cannot hold a list or a map.`;
  throw new GridError(line, message, "Give each value a column, or make a table of them.");
}

/** `lines` has one for each value directly inside the root, keys included. */
function parseText(text: string): { root: unknown; lines: number[] } {
  try {
    const events = parseEvents(text, { maxDepth: 16 });
    const options = { source: text, schema: SCHEMA, maxTotalMergeKeys: TABLE_LIMITS.cells };
    const documents = constructFromEvents(events, options);
    if (documents.length > 1) throw new GridError(1, "The file holds more than one document.", "Give each a file.");
    return { root: documents[0], lines: linesOf(events, text) };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const isDuplicate = /duplicate/.test(error.reason);
    for (const [pattern, message, remedy] of isDuplicate ? [] : COMMON_MISTAKES) {
      const offset = text.search(pattern);
      if (offset >= 0) throw new GridError(text.slice(0, offset).split("\n").length, message, remedy);
    }
    const line = (error.mark?.line ?? 0) + 1;
    if (!isDuplicate)
      throw new GridError(
        line,
        `This cannot be read: ${withStop(error.reason)}`,
        "Check the indentation, brackets and quotes.",
      );
    const [key] = /^[^"':\n]*/.exec(text.slice(error.mark!.position).replace(/^["']/, ""))!;
    throw new GridError(line, `The key ${quote(key)} is there twice.`, "Rename or remove one.");
  }
}

function linesOf(events: Event[], text: string): number[] {
  const lines: number[] = [];
  let [depth, line, lineEnd] = [0, 1, text.indexOf("\n")];
  for (const event of events) {
    if (event.type === EVENT_ID.POP) depth--;
    else if (event.type === EVENT_ID.DOCUMENT) depth++;
    else {
      const start = "start" in event ? event.start : "valueStart" in event ? event.valueStart : event.anchorStart;
      for (; lineEnd >= 0 && lineEnd < start; line++) lineEnd = text.indexOf("\n", lineEnd + 1);
      if (depth === 2) lines.push(line);
      if ("start" in event) depth++;
    }
  }
  return lines;
}
