import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { Composer, LineCounter } from "yaml";
import { z } from "zod";
import { DefinitionError } from "../../fsm/index.js";
import { withStop } from "../../fsm/internal.js";
import { tokens } from "../source/document.js";
import type { SourceLocation } from "../source/sources.js";

/*
 * Unity saves an asset as YAML documents, each headed `--- !u!<class> &<id>` and holding one key, the name of the class.
 * An id can have 19 digits, so all values are read as text.
 */

const MAX_MEBIBYTES = 16;
const MAX_OBJECT_BYTES = 1 << 20;
const HEAD = /^--- !u!\d+ &(-?\d+).*\n(\w+):/gm;
export const SAVE_AGAIN = "Restore the file, or open it in Unity and save it again.";

const MAX_FLOAT = 3.4e38;
/** Unity can write these values, but a machine's numbers must be finite. */
const NOT_FINITE = new Map<unknown, number>([
  ["Infinity", MAX_FLOAT],
  ["-Infinity", -MAX_FLOAT],
  ["NaN", 0],
]);

export const number = z.preprocess((text) => NOT_FINITE.get(text) ?? text, z.coerce.number());
export const flag = z
  .string()
  .optional()
  .transform((text) => text === "1");
/** With a `guid`, it names an object of another file. An id of 0 names nothing. */
export const reference = z.object({ fileID: z.string(), guid: z.string().optional() });
export type Reference = z.infer<typeof reference>;

/** Unity leaves out a list that its version did not have, and writes an empty one as `[]` or `{}`. */
export function listOf<T extends z.ZodType>(item: T) {
  return z
    .union([z.array(item), z.strictObject({}).transform(() => []), z.literal("").transform(() => [])])
    .default([]);
}

export function refuse(location: SourceLocation, message: string, remedy: string): never {
  throw new DefinitionError([{ severity: "error", ...location, message, remedy }]);
}

/** One of Unity's files. An object is parsed only when it is asked for. */
export class Asset {
  readonly objects = new Map<string, { type: string; line: number; text: string }>();

  constructor(readonly file: string) {
    const text = readText(file);
    const heads = [...text.matchAll(HEAD)];
    let line = text.slice(0, heads[0]?.index).split("\n").length;
    for (const [index, head] of heads.entries()) {
      const [, id, type] = head;
      const whole = text.slice(head.index, heads[index + 1]?.index);
      this.objects.set(id, { type, line, text: whole.slice(whole.indexOf("\n") + 1) });
      line += whole.split("\n").length - 1;
    }
  }

  idOfFirst(type: string): string | undefined {
    for (const [id, object] of this.objects) if (object.type === type) return id;
    return undefined;
  }

  /** Undefined for what is in another file, or is missing. */
  typeOf({ fileID, guid }: Reference): string | undefined {
    return guid === undefined ? this.objects.get(fileID)?.type : undefined;
  }

  read<T>(id: string, shape: z.ZodType<T>): T {
    const { type, line, text } = this.objects.get(id)!;
    const damaged = (cause: string) =>
      refuse({ file: this.file, line }, `This ${type} cannot be read: ${withStop(cause)}`, SAVE_AGAIN);
    let fields: unknown;
    try {
      fields = parseObject(text)[type];
    } catch (error) {
      damaged((error as Error).message);
    }
    const { data, error } = shape.safeParse(fields);
    return error ? damaged(`${error.issues[0].path.join(".") || "its body"} is missing or wrong`) : data;
  }
}

function parseObject(text: string): Record<string, unknown> {
  if (text.length > MAX_OBJECT_BYTES) throw new Error("it is larger than 1 MiB");
  // Before 5.5, Unity wrote each pair of a map under a repeated key.
  const listed = text.replace(/^ {4}data:\n(?= {6}first:)/gm, "  -\n");
  const composer = new Composer({ schema: "failsafe", uniqueKeys: false, logLevel: "error" });
  const [document] = composer.compose(tokens(listed, new LineCounter()), true);
  if (document.errors.length > 0) throw document.errors[0];
  return document.toJS({ maxAliasCount: 0 });
}

function readText(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) refuse({ file }, "There is no such file.", "Check its name and folder.");
  if (!stats.isFile()) refuse({ file }, "This is not a file.", "Name a .controller file.");
  if (stats.size > MAX_MEBIBYTES << 20)
    refuse({ file }, `The file is larger than ${MAX_MEBIBYTES} MiB.`, "Move the clips that it holds into files.");
  const bytes = readFileSync(file);
  if (!isUtf8(bytes) || bytes.includes(0)) {
    const remedy =
      "For a binary controller, set Edit > Project Settings > Editor > Asset Serialization to Force Text in Unity. Save a text file as UTF-8.";
    refuse({ file }, "The file is binary, or is not UTF-8 text.", remedy);
  }
  const text = new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
  if (text.startsWith("version https://git-lfs"))
    refuse({ file }, "This is a Git LFS pointer, and not the file itself.", "Run git lfs pull.");
  const conflict = text.search(/^<{7} /m);
  if (conflict < 0) return text;
  const line = text.slice(0, conflict).split("\n").length;
  refuse({ file, line }, "A merge conflict starts here.", "Keep one side, and remove the markers.");
}
