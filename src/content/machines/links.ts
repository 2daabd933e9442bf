import { dirname, isAbsolute, join, resolve } from "node:path";
import { extend, type MachineDefinition } from "../../fsm/index.js";
import { isRaw, quote, type Raw } from "../../fsm/internal.js";
import { MODULE_FILE } from "../code/bundle.js";
import type { NamedFile } from "../code/code.js";
import { readDocument } from "../source/document.js";
import { entriesIn, type Entry, type SourceLocation, type Sources } from "../source/sources.js";
import { withParts } from "./parts.js";

/* Follows the keys by which one machine's file names another: `extends` and `include`. */

const MAX_EXTENDS_DEPTH = 16;
const MAX_PARTS = 64;

const partFiles = new WeakMap<object, string[]>();

/** A definition merged over its bases, with the parts that any of them includes. */
interface Extended {
  definition: Raw;
  includes: NamedFile[];
}

/** Resolves a path that is written in `file` against that file's folder. Backslashes count as slashes. */
export function resolveBeside(file: string, path: string): string {
  return isAbsolute(path) ? path : join(dirname(file), path.replaceAll("\\", "/"));
}

export function readMachineFile(file: string, sources: Sources, namedAt?: SourceLocation): unknown {
  const inline = sources.inline.get(resolve(file));
  if (inline) return withOwnTriggers(inline, sources);
  if (!MODULE_FILE.test(file.replace(/#\w*$/, ""))) return readDocument(file, sources, namedAt);
  return sources.error(namedAt ?? { file }, `${file} is a module.`, "Name a YAML or JSON file here.");
}

/** As if it were read again, since the list of triggers is changed in place for a machine that takes commands. */
function withOwnTriggers(machine: Raw, sources: Sources): Raw {
  const entries = entriesIn(machine).map(([key, value, site]): Entry => {
    if (key !== "triggers" || !Array.isArray(value)) return [key, value, site];
    return [
      key,
      sources.assembleList(
        value.map((item, index) => ["", item, [value, index]]),
        site,
      ),
      site,
    ];
  });
  return sources.assemble(entries, [machine]);
}

/** The files that the key `include` of a map in `file` lists. Undefined if it is no list of files. */
export function includesIn(map: Raw, file: string, sources: Sources): NamedFile[] | undefined {
  const list = map.include ?? [];
  if (!Array.isArray(list) || list.some((path) => typeof path !== "string")) return undefined;
  return list.map((path, index) => ({ path: resolveBeside(file, path), location: sources.locationOf([list, index]) }));
}

/**
 * The definition in `file`, merged over whatever it extends, with whatever it includes and then the parts `added`. It is
 * not yet checked.
 */
export function linkDefinition(
  data: unknown,
  file: string,
  sources: Sources,
  added: NamedFile[] = [],
): MachineDefinition | undefined {
  if (!isRaw(data)) return data as MachineDefinition | undefined;
  const host = withBase(data, [file], sources);
  if (!host) return undefined;

  const parts = new Map<string, Raw>();
  const gather = ({ path, location }: NamedFile, chain: string[]): boolean | undefined => {
    if (isAmong(path, chain))
      return sources.error(
        location,
        `These files include each other: ${[...chain, path].join(" -> ")}.`,
        "Remove one include.",
      );
    if (parts.has(resolve(path))) return true;
    if (parts.size === MAX_PARTS)
      return sources.error(location, `${file} has more than ${MAX_PARTS} parts.`, "Merge some.");
    const part = readPart(path, location, sources);
    if (part) parts.set(resolve(path), part.definition);
    return part?.includes.every((inner) => gather(inner, [...chain, path]));
  };
  // A part for every kind may be the whole machine of one of them.
  const wanted = [...host.includes, ...added.filter(({ path }) => !isAmong(path, [file]))];
  if (!wanted.map((part) => gather(part, [file])).every(Boolean)) return undefined;
  const linked = parts.size > 0 ? withParts(host.definition, [...parts.values()], sources) : host.definition;
  if (linked && parts.size > 0) partFiles.set(linked, [...parts.keys()]);
  return linked as MachineDefinition | undefined;
}

/** Whether a definition that `linkDefinition` gave has this file as a part. */
export function isPartOf(definition: MachineDefinition, file: string | undefined): boolean {
  return file !== undefined && isAmong(file, partFiles.get(definition) ?? []);
}

function isAmong(file: string, files: string[]): boolean {
  return files.some((other) => resolve(other) === resolve(file));
}

function readPart(file: string, location: SourceLocation | undefined, sources: Sources): Extended | undefined {
  const part = readLinked(file, [], location, sources);
  if (!part || typeof part.definition.id === "string") return part;
  return sources.error({ file, line: 1 }, "The machine has no id.", "Add one, such as id: poison.");
}

/** `chain` is the files that extend this one. */
function readLinked(file: string, chain: string[], location: SourceLocation | undefined, sources: Sources) {
  const data = readMachineFile(file, sources, location);
  if (data === undefined) return undefined;
  if (!isRaw(data)) return sources.error(location, `${file} is not a machine.`, "Name a file with an id and states.");
  return withBase(data, [...chain, file], sources);
}

/** `chain` is the files that led to `data`, its own last. */
function withBase(data: Raw, chain: string[], sources: Sources): Extended | undefined {
  if (data.extends === undefined && data.include === undefined) return { definition: data, includes: [] };
  const includes = includesIn(data, chain.at(-1)!, sources);
  if (!includes) {
    const remedy = "Give a list of files, such as [poison.yaml].";
    return sources.error(sources.locationOf([data, "include"]), `include is ${quote(data.include)}.`, remedy);
  }
  const own = entriesIn(data).filter(([key]) => key !== "extends" && key !== "include");
  const definition = sources.assemble(own, [data]);
  if (data.extends === undefined) return { definition, includes };

  const location = sources.locationOf([data, "extends"]);
  if (typeof data.extends !== "string")
    return sources.error(location, `extends is ${quote(data.extends)}.`, "Name a file.");
  const file = resolveBeside(chain.at(-1)!, data.extends);
  if (isAmong(file, chain))
    return sources.error(
      location,
      `These files extend each other: ${[...chain, file].join(" -> ")}.`,
      "Remove one extends.",
    );
  if (chain.length > MAX_EXTENDS_DEPTH)
    return sources.error(location, `More than ${MAX_EXTENDS_DEPTH} files extend in a row.`, "Merge some.");
  const base = readLinked(file, chain, location, sources);
  if (!base) return undefined;
  const extended: unknown = extend(base.definition as unknown as MachineDefinition, definition);
  return { definition: extended as Raw, includes: [...base.includes, ...includes] };
}
