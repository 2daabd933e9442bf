import { XMLValidator } from "fast-xml-parser";
import { type Document, type Node, parseDocument } from "yaml";
import type { z } from "zod";
import { MOST_BYTES } from "../document.js";
import type { Place, Sources } from "../sources.js";
import { validate } from "../validate.js";
import { fromXml } from "./xml.js";

const MOST_MAP_BYTES = 16 * 1024 * 1024;
const REMEDY = "Open it in Tiled and save it again.";

/** One of Tiled's files, XML or JSON. Lines are only looked for when there is something to report. */
export class TiledFile {
  private positions: Document | undefined;

  private constructor(
    readonly file: string,
    readonly data: unknown,
    private readonly text: string,
    private readonly isXml: boolean,
    private readonly sources: Sources,
  ) {}

  static read(file: string, sources: Sources, namedAt?: Place): TiledFile | undefined {
    const text = sources.readText(file, MOST_MAP_BYTES, namedAt);
    if (text === undefined) return undefined;
    const isXml = /\.(tmx|tsx|tx|xml)$/i.test(file);
    try {
      const valid = !isXml || XMLValidator.validate(text);
      if (valid !== true) return sources.error({ file, line: valid.err.line }, `Broken XML: ${valid.err.msg}`, REMEDY);
      return new TiledFile(file, isXml ? fromXml(text) : JSON.parse(text), text, isXml, sources);
    } catch (error) {
      const { message } = error as Error;
      const line = lineAt(text, Number(/position (\d+)/.exec(message)?.[1] ?? 0));
      return sources.error({ file, line }, `Broken ${isXml ? "XML" : "JSON"}: ${message.split("\n")[0]}.`, REMEDY);
    }
  }

  parse<T>(schema: z.ZodType<T>, data = this.data, path: PropertyKey[] = []): T | undefined {
    return validate(schema, data, (inner) => this.placeOf([...path, ...inner]), this.sources, REMEDY);
  }

  placeOf(path: PropertyKey[]): Place {
    const { file, text } = this;
    let offset = 0;
    if (this.isXml) {
      let part = Object(this.data);
      for (const key of path) offset = (part = Object(part[key])).offset ?? offset;
    } else {
      if (text.length > MOST_BYTES) return { file };
      this.positions ??= parseDocument(text, { uniqueKeys: false });
      for (let length = 1; length <= path.length; length++) {
        offset = (this.positions.getIn(path.slice(0, length), true) as Node | undefined)?.range?.[0] ?? offset;
      }
    }
    return { file, line: lineAt(text, offset) };
  }
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}
