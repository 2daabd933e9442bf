import { printParseErrorCode, visit } from "jsonc-parser";

export const MAX_DEPTH = 200;

/** Where an object, an array or a property starts. Array items that are not containers, such as tiles, are left out. */
export interface JsonOutline {
  line: number;
  parts?: Map<PropertyKey, JsonOutline>;
}

class StopParsing extends Error {}

/** Whether parsed data nests deeper than the limit, so that code which recurses into it could run out of stack. */
export function isTooDeep(value: unknown, depth = 1): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth > MAX_DEPTH || Object.values(value).some((inner) => isTooDeep(inner, depth + 1));
}

/** The lines of a JSON text, as far as its first mistake. */
export function outlineJson(text: string): { root?: JsonOutline; mistake?: { line: number; message: string } } {
  const top: JsonOutline = { line: 1 };
  const open: { part: JsonOutline; key: string | number }[] = [{ part: top, key: 0 }];
  let mistake;
  const stop = (line: number, message: string) => {
    mistake = { line: line + 1, message };
    throw new StopParsing();
  };
  const mark = (line: number) => {
    const { part, key } = open.at(-1)!;
    const inner = { line: line + 1 };
    (part.parts ??= new Map()).set(key, inner);
    return inner;
  };
  const next = () => {
    const parent = open.at(-1)!;
    if (typeof parent.key === "number") parent.key++;
  };
  const begin = (_offset: number, _length: number, line: number) => {
    if (open.length > MAX_DEPTH) stop(line, `it nests deeper than ${MAX_DEPTH}`);
    open.push({ part: mark(line), key: 0 });
  };
  const end = () => {
    open.pop();
    next();
  };
  try {
    visit(
      text,
      {
        onObjectBegin: begin,
        onArrayBegin: begin,
        onObjectEnd: end,
        onArrayEnd: end,
        onLiteralValue: next,
        onObjectProperty(name, _offset, _length, line) {
          open.at(-1)!.key = name;
          mark(line);
        },
        onError(code, _offset, _length, line, column) {
          const words = printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
          stop(line, `${words.toLowerCase()} at column ${column + 1}`);
        },
      },
      { disallowComments: true },
    );
  } catch (error) {
    if (!(error instanceof StopParsing)) throw error;
  }
  return { root: top.parts?.get(0), mistake };
}
