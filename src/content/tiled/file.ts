import type { z } from "zod";
import { withStop } from "../../fsm/internal.js";
import type { SourceLocation, Sources } from "../source/sources.js";
import { validate } from "../source/validate.js";
import { isTooDeep, type JsonOutline, MAX_DEPTH, outlineJson } from "./json.js";
import { countUpTo } from "./search.js";
import { fromXml, validateXml } from "./xml.js";

export const MAX_MAP_BYTES = 16 * 1024 * 1024;

/** The remedies to suggest for an exported file that is empty, cannot be parsed, or has a wrong value. */
export type Remedies = Record<"empty" | "broken" | "wrong", string>;

const TILED: Remedies = {
  empty: "Save it from Tiled.",
  broken: "Mend it in a text editor, since Tiled cannot open it either.",
  wrong: "Open it in Tiled and save it again.",
};

/** Tiled's XML, or any editor's JSON. Line numbers are worked out only when one is first needed. */
export class ExportedFile {
  private outline: JsonOutline | undefined;
  private lineStarts: number[] | undefined;

  private constructor(
    readonly file: string,
    readonly data: unknown,
    private readonly text: string,
    private readonly isXml: boolean,
    private readonly sources: Sources,
    private readonly remedies: Remedies,
  ) {}

  static read(file: string, sources: Sources, namedAt?: SourceLocation, remedies = TILED): ExportedFile | undefined {
    const text = sources.readText(file, MAX_MAP_BYTES, namedAt);
    return text === undefined ? undefined : ExportedFile.fromText(file, text, sources, remedies);
  }

  /** The files that it names are looked for beside `file`, which need not exist. */
  static fromText(file: string, text: string, sources: Sources, remedies = TILED): ExportedFile | undefined {
    // Go by the content, since Tiled saves either format under any extension.
    const isXml = /^\s*</.test(text);
    const broken = (line: number | undefined, why: string) =>
      sources.error({ file, line }, `Broken ${isXml ? "XML" : "JSON"}: ${withStop(why)}`, remedies.broken);
    const tooDeep = () => sources.error({ file }, `The file nests deeper than ${MAX_DEPTH}.`, "Flatten it.");
    if (text.trim() === "") return sources.error({ file }, "The file is empty.", remedies.empty);
    try {
      const valid = !isXml || validateXml(text);
      if (valid !== true) return broken(valid.err.line, valid.err.msg);
      const data: unknown = isXml ? fromXml(text) : JSON.parse(text);
      return !isXml && isTooDeep(data) ? tooDeep() : new ExportedFile(file, data, text, isXml, sources, remedies);
    } catch (error) {
      if ((error as Error).message === "Maximum nested tags exceeded") return tooDeep();
      const mistake = isXml ? undefined : outlineJson(text).mistake;
      return broken(mistake?.line, mistake?.message ?? (error as Error).message.split("\n")[0]);
    }
  }

  parse<T>(schema: z.ZodType<T>, data = this.data, path: PropertyKey[] = []): T | undefined {
    return validate(schema, data, (inner) => this.locationOf([...path, ...inner]), this.sources, this.remedies.wrong);
  }

  /** The location of the value at `path`, or of its nearest parent that exists. */
  locationOf(path: PropertyKey[]): SourceLocation {
    return { file: this.file, line: this.isXml ? this.xmlLine(path) : this.jsonPart(path).line };
  }

  /** The keys of a JSON object, in the order in which they are written. */
  keysAt(path: PropertyKey[]): PropertyKey[] {
    return [...(this.jsonPart(path).parts?.keys() ?? [])];
  }

  private jsonPart(path: PropertyKey[]): JsonOutline {
    this.outline ??= outlineJson(this.text).root ?? { line: 1 };
    let part = this.outline;
    for (const key of path) {
      const inner = part.parts?.get(key);
      if (!inner) break;
      part = inner;
    }
    return part;
  }

  private xmlLine(path: PropertyKey[]): number {
    let part = Object(this.data);
    let offset: number = part.offset ?? 0;
    for (const key of path) {
      part = Object(part[key]);
      offset = part.offset ?? offset;
    }
    this.lineStarts ??= [0, ...Array.from(this.text.matchAll(/\n/g), ({ index }) => index + 1)];
    return countUpTo(this.lineStarts, offset);
  }
}
