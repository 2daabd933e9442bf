import { SourceMap, type SourceMapping } from "node:module";
import { resolve } from "node:path";
import type { AnyNode, ArrayExpression, ObjectExpression } from "acorn";
import type { Site } from "../../fsm/internal.js";

/*
 * A value knows nothing of where it was written. So each `{ }` and `[ ]` of a bundle is wrapped in a call that notes what
 * it made while the module loads, and the source map gives its file and lines.
 */

/** Where an object or an array is written, and the line of each of its keys. */
export interface Literal {
  path: string;
  line: number;
  lines: Map<Site[1], number>;
}

const NOTE = "__tickstateNote";
const TAKE = "__tickstateTake";
/** On one line, so that the source map's lines still hold. */
const PRELUDE = `let ${NOTE}s = new Map(); const ${NOTE} = (value, index) => (${NOTE}s?.set(value, index), value); \
export const ${TAKE} = () => { const notes = ${NOTE}s; ${NOTE}s = undefined; return notes; };`;

const literals = new WeakMap<object, Literal>();

/** Undefined for a value that no literal made, such as the result of `map`. */
export function literalOf(value: object): Literal | undefined {
  return literals.get(value);
}

/** Runs a bundle with an inline source map, so that `literalOf` knows the values that it makes. */
export async function runNoting(
  code: string,
  run: (code: string) => Promise<Record<string, unknown>>,
): Promise<Record<string, unknown>> {
  const { parse } = await import("acorn");
  const nodes = [...literalsIn(parse(code, { ecmaVersion: "latest", sourceType: "module", locations: true }))];
  const map = new SourceMap(JSON.parse(Buffer.from(code.slice(code.lastIndexOf(",") + 1), "base64").toString()));
  const { [TAKE]: take, ...exports } = await run(PRELUDE + wrapped(code, nodes));
  const located = nodes.map((node) => locate(node, map));
  for (const [value, index] of (take as () => Map<object, number>)()) {
    if (located[index]) literals.set(value, located[index]);
  }
  return exports;
}

type LiteralNode = ObjectExpression | ArrayExpression;

function* literalsIn(node: AnyNode): Generator<LiteralNode> {
  if (node.type === "ObjectExpression" || node.type === "ArrayExpression") yield node;
  for (const child of Object.values(node).flat()) if (typeof child?.type === "string") yield* literalsIn(child);
}

function wrapped(code: string, nodes: LiteralNode[]): string {
  const insertions = nodes
    .flatMap(({ start, end }, index): [number, string][] => [
      [start, `(${NOTE}(`],
      [end, `, ${index}))`],
    ])
    .sort(([one], [other]) => one - other);
  const pieces = insertions.map(([at, text], index) => code.slice(insertions[index - 1]?.[0] ?? 0, at) + text);
  return pieces.join("") + code.slice(insertions.at(-1)?.[0] ?? 0);
}

function locate(node: LiteralNode, map: SourceMap): Literal | undefined {
  const originOf = ({ loc }: AnyNode) => map.findEntry(loc!.start.line - 1, loc!.start.column) as SourceMapping;
  const { originalSource, originalLine } = originOf(node);
  if (originalSource === undefined) return undefined;
  const lines = new Map<Site[1], number>();
  const members = node.type === "ObjectExpression" ? node.properties : node.elements;
  for (const [index, member] of members.entries()) {
    // The places of a list's items after a spread are not known.
    if (member?.type === "SpreadElement" && node.type === "ArrayExpression") break;
    const key = member?.type === "Property" ? keyOf(member.key) : index;
    if (member) lines.set(key, originOf(member).originalLine + 1);
  }
  return { path: resolve(decodeURI(originalSource)), line: originalLine + 1, lines };
}

function keyOf(key: AnyNode): string {
  return key.type === "Identifier" ? key.name : key.type === "Literal" ? String(key.value) : "";
}
