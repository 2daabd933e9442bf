import { stripComments } from "jsonc-parser";
import {
  type Alias,
  Composer,
  type CST,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type Node,
  Parser,
  type YAMLMap,
} from "yaml";
import { isRaw, quote, type Site, withStop } from "../../fsm/internal.js";
import { type SourceLocation, Sources } from "./sources.js";

export const MAX_BYTES = 256 * 1024;
export const MAX_DEPTH = 80;
const MAX_VALUES = 100_000;
const MAX_SYNTAX_ERRORS = 10;
const TAG_REMEDY = "Write not in place of !, as in: when: not grounded.";
/** Mistakes for which the parser gives many misleading errors. Each is reported once, by its real cause. */
export const COMMON_MISTAKES: [pattern: RegExp, message: string, remedy: string][] = [
  [/^[ \t]*(```|~~~)/m, "This line is a Markdown fence.", "Remove it, and any other."],
  [/^<{7} /m, "A merge conflict starts here.", "Keep one side, and remove the markers."],
  [/^ *\t[ \t]*(- |\w+:)/m, "This line is indented with a tab, which YAML forbids.", "Indent with spaces."],
];

/** An index inside `{ }`, or a choice anywhere. */
const UNQUOTED_EXPRESSION = /\{.*\w\[| \? .* : /;

/** Each file as it was last parsed. Many kinds may share a base or a part, and a reload finds few files changed. */
const parsed = new Map<string, { text: string; value: unknown; sources: Sources }>();

class LimitError extends Error {
  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}

/** Reads a YAML or JSON file as plain data, and tells `sources` each value's line. Undefined if it cannot be read. */
export function readDocument(file: string, sources: Sources, namedAt?: SourceLocation): unknown {
  // Text copied from a web page has no-break spaces, which YAML does not take for spaces.
  const written = sources.readText(file, MAX_BYTES, namedAt)?.replaceAll("\u00a0", " ");
  if (written === undefined) return undefined;
  // Without its comments, JSON is YAML.
  const text = /\.jsonc?$/i.test(file) ? stripComments(written, " ") : written;
  let read = parsed.get(file);
  if (read?.text !== text) {
    const own = new Sources();
    parsed.set(file, (read = { text, value: parseWithinLimits(text, file, own), sources: own }));
  }
  for (const problem of read.sources.problems) sources.add(problem);
  // A copy, since its reader may change it.
  return sources.copyFrom(read.sources, read.value);
}

function parseWithinLimits(text: string, file: string, sources: Sources): unknown {
  try {
    return parse(text, file, sources);
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    return sources.error({ file, line: error.line }, error.message, "Make the file simpler, or split it.");
  }
}

function parse(text: string, file: string, sources: Sources): unknown {
  const lineCounter = new LineCounter();
  const at = (offset: number) => ({ file, line: lineCounter.linePos(offset).line });
  // The library's own search for duplicate keys is quadratic.
  const [document, second] = new Composer({ uniqueKeys: false }).compose(tokens(text, lineCounter), true, text.length);

  for (const [pattern, message, remedy] of document.errors.length > 0 ? COMMON_MISTAKES : []) {
    const offset = text.search(pattern);
    if (offset >= 0) return sources.error({ file, line: text.slice(0, offset).split("\n").length }, message, remedy);
  }
  for (const { message, pos } of document.errors.slice(0, MAX_SYNTAX_ERRORS)) {
    const location = at(pos[0]);
    const source = text.slice(lineCounter.lineStarts[location.line - 1], lineCounter.lineStarts[location.line]);
    if (/:\s+!/.test(source)) sources.error(location, "YAML reads a value that starts with ! as a tag.", TAG_REMEDY);
    else if (UNQUOTED_EXPRESSION.test(source.replace(/"[^"]*"|'[^']*'/g, "")))
      sources.error(
        location,
        "YAML takes the [ ] or the : of this expression for its own.",
        "Put it in double quotes.",
      );
    else sources.error(location, withStop(message), "Check the indentation, brackets and quotes.");
  }
  if (second) return sources.error(at(second.range[0]), "The file holds more than one document.", "Give each a file.");
  if (document.errors.length > 0) return undefined;

  const value = new Converter(file, lineCounter, sources).convert(document.contents, 0);
  return value ?? sources.error({ file, line: 1 }, "The file is empty.", "Write something in it.");
}

/** Stops at deep nesting before the library recurses into it: running out of stack there can abort the process. */
export function* tokens(text: string, lineCounter: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lineCounter.addNewLine);
  lineCounter.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    // The stack also holds the document and the innermost value.
    if (parser.stack.length > MAX_DEPTH + 2)
      throw new LimitError(`Values nest deeper than ${MAX_DEPTH}.`, lineCounter.lineStarts.length);
  }
  yield* parser.end();
}

class Converter {
  private readonly anchors = new Map<string, Node>();
  private readonly aliases = new Map<Alias, Node | undefined>();
  private readonly visited = new Set<Node>();
  private values = 0;

  constructor(
    private readonly file: string,
    private readonly lineCounter: LineCounter,
    private readonly sources: Sources,
  ) {}

  convert(unknownNode: unknown, depth: number): unknown {
    const node = unknownNode as Node | null;
    if (!node) return null;
    const { file, sources } = this;
    const line = this.lineOf(node);
    if (depth > MAX_DEPTH) throw new LimitError(`Values nest deeper than ${MAX_DEPTH}.`, line);
    if (++this.values > MAX_VALUES) throw new LimitError(`More than ${MAX_VALUES} values, aliases expanded.`, line);

    if (isAlias(node)) {
      if (!this.aliases.has(node)) this.aliases.set(node, this.anchors.get(node.source));
      const anchored = this.aliases.get(node);
      if (!anchored)
        sources.error({ file, line }, `No anchor &${node.source} comes before this.`, "Define it higher up.");
      return this.convert(anchored, depth);
    }
    if (node.anchor && !this.visited.has(node)) this.anchors.set(node.anchor, node);
    if (node.anchor) this.visited.add(node);
    if (node.tag?.startsWith("!")) {
      sources.error({ file, line }, `YAML reads ${quote(node.tag)} as a tag.`, TAG_REMEDY);
      return true;
    }
    if (isMap(node)) return this.convertMap(node, depth);
    if (isSeq(node)) {
      const list = node.items.map((item) => this.convert(item, depth + 1));
      sources.remember(list, file, line, new Map(node.items.map((item, i) => [i, this.lineOf(item as Node)])));
      return list;
    }
    // Clients and recordings get definitions as JSON, which has no such numbers.
    if (typeof node.value === "number" && !Number.isFinite(node.value)) {
      sources.error({ file, line }, `${node.source} is not a finite number.`, "Write a large one, such as 1e9.");
    }
    return node.value;
  }

  private convertMap(node: YAMLMap, depth: number): object {
    const { file, sources } = this;
    const entries = new Map<string, unknown>();
    const lines = new Map<Site[1], number>();
    for (const pair of node.items) {
      const line = this.lineOf((pair.key ?? node) as Node);
      const value = this.convert(pair.value, depth + 1);
      const key = isScalar(pair.key) ? (pair.key.source ?? "") : undefined;
      if (key === undefined) {
        sources.error({ file, line }, "A key is not a plain name.", "Check the brackets and colons.");
      } else if (key === "<<") {
        for (const merged of [value].flat()) {
          if (!isRaw(merged)) sources.error({ file, line }, "Only maps can be merged.", "Give << an alias of a map.");
          else for (const [name, inner] of Object.entries(merged)) if (!entries.has(name)) entries.set(name, inner);
        }
      } else if (lines.has(key)) {
        sources.error(
          { file, line },
          `${quote(key)} is a duplicate of line ${lines.get(key)}.`,
          "Check the indentation, or rename or remove one.",
        );
      } else if (depth > 0 || !/^(\$schema$|x-)/.test(key)) {
        entries.set(key, value);
        lines.set(key, line);
      }
    }
    // Unlike assignment, this makes even __proto__ an ordinary key.
    const object = Object.fromEntries(entries);
    sources.remember(object, file, this.lineOf(node), lines);
    return object;
  }

  private lineOf(node: Node): number {
    return this.lineCounter.linePos(node.range?.[0] ?? 0).line;
  }
}
