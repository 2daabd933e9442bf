import { visit } from "jsonc-parser";
import { isAlias, isMap, isScalar, type Node, type Pair, parseDocument, type YAMLMap } from "yaml";
import { parseSeconds } from "../../fsm/internal.js";

type Entry = Pair<Node, Node | null>;

/** The text of a machine's file with one tuning value set or added, and every other character as it was. */
export function setTuning(text: string, isJson: boolean, name: string, value: string | number | boolean): string {
  const editor = new Editor(text, isJson);
  const written = (word: typeof value) => (isJson ? JSON.stringify(word) : String(word));
  const isText = typeof value === "string" && parseSeconds(value) === undefined;
  const spelt = isText ? JSON.stringify(value) : written(value);
  const entry = `${written(name)}: ${spelt}`;

  const { root } = editor;
  const tuning = entryOf(root, "tuning");
  if (!tuning) return editor.add(root, `${written("tuning")}: { ${entry} }`, entryOf(root, "extends"));
  const values = tuning.value;
  if (isAlias(values)) return editor.replace(values, `{ <<: *${values.source}, ${entry} }`);
  if (!isMap(values)) return editor.fill(tuning, `{ ${entry} }`);
  const old = entryOf(values, name)?.value;
  if (!old) return editor.add(values, entry);
  const mark = /["']/.exec(text[old.range![0]])?.[0];
  return editor.replace(old, mark && !isText ? mark + value + mark : spelt);
}

function entryOf(map: YAMLMap, name: string): Entry | undefined {
  return (map.items as Entry[]).find(({ key }) => isScalar(key) && key.source === name);
}

/** Makes one change to the text itself, since the YAML library's printer would reformat the whole file. */
class Editor {
  readonly root: YAMLMap;
  /** The text as `readDocument` would parse it, with every character at its original offset. */
  private plain: string;

  constructor(
    private readonly text: string,
    isJson: boolean,
  ) {
    this.plain = text.replaceAll("\u00a0", " ").replace(/\r(?!\n)/g, "\n");
    const blank = (start: number, length: number) => {
      const spaces = this.plain.slice(start, start + length).replace(/[^\r\n]/g, " ");
      this.plain = splice(this.plain, start, start + length, spaces);
    };
    if (isJson) visit(this.plain, { onComment: blank });
    this.root = parseDocument(this.plain, { uniqueKeys: false }).contents as YAMLMap;
  }

  replace(node: Node, text: string): string {
    return splice(this.text, node.range![0], this.endOf(node), text);
  }

  /** Gives a value to a key that has null, or nothing. */
  fill({ key, value }: Entry, text: string): string {
    if (value && value.range![0] < value.range![1]) return this.replace(value, text);
    const at = this.plain.indexOf(":", key.range![1]) + 1;
    return splice(this.text, at, at, ` ${text}`);
  }

  /** Adds an entry after `after`: on a new line if `after` has its own, so that a trailing comment stays with it. */
  add(map: YAMLMap, entry: string, after = map.items.at(-1) as Entry | undefined): string {
    const { text, plain } = this;
    if (!after) return splice(text, map.range![0] + 1, map.range![0] + 1, ` ${entry} `);
    const start = after.key.range![0];
    const end = this.endOf(after.value ?? after.key);
    const indent = plain.slice(plain.lastIndexOf("\n", start) + 1, start).replace("\uFEFF", "");
    const [rest] = /^[^\r\n]*/.exec(plain.slice(end))!;
    if (map.flow && (indent.trim() || !/^\s*,?\s*(#.*)?$/.test(rest))) return splice(text, end, end, `, ${entry}`);

    const line = (/\r\n?|\n/.exec(text)?.[0] ?? "\n") + indent + entry;
    const lineEnd = end + rest.length;
    if (!map.flow) return splice(text, lineEnd, lineEnd, line);
    if (rest.trim().startsWith(",")) return splice(text, lineEnd, lineEnd, `${line},`);
    return splice(splice(text, lineEnd, lineEnd, line), end, end, ",");
  }

  /** Where a node's text ends. The library's range for a block also includes the line break after it. */
  private endOf(node: Node): number {
    return this.plain.slice(0, node.range![1]).trimEnd().length;
  }
}

function splice(text: string, start: number, end: number, inserted: string): string {
  return text.slice(0, start) + inserted + text.slice(end);
}
