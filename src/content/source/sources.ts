import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { DefinitionError, type Problem } from "../../fsm/index.js";
import { formatProblem, originOf, type Raw, type Site } from "../../fsm/internal.js";

export interface SourceLocation {
  file: string;
  line?: number;
}

/** A key of a map that is put together from several files, with its value and where that is written. */
export type Entry = [key: string, value: unknown, site: Site];

/** The keys of a map, each where it is written. */
export function entriesIn(map: object): Entry[] {
  return Object.entries(map).map(([key, value]) => [key, value, [map, key]]);
}

/** How many errors, and how many warnings, are listed for one file. */
const MAX_PROBLEMS = 50;

/** The files of one load: where each value in them was written, and what is wrong with them. */
export class Sources {
  readonly problems: Problem[] = [];
  readonly files = new Set<string>();
  /** By full path, the first of `files` that leads there. */
  private readonly names = new Map<string, string>();
  private readonly results = new Map<string, unknown>();
  private readonly locations = new WeakMap<object, SourceLocation & { lines: Map<Site[1], number> }>();
  private readonly origins = new WeakMap<object, Map<Site[1], Site>>();
  private readonly reported = new Set<string>();
  private readonly counts = new Map<string, number>();
  private readonly references: { file: string; namedAt: SourceLocation }[] = [];

  /** `inline` has the machines that a `game.ts` defines, by the full path of a name such as `game.ts#slime`. */
  constructor(readonly inline = new Map<string, Raw>()) {}

  /** Counts a file as part of this load, whether or not it is there. */
  use(file: string, namedAt?: SourceLocation): void {
    this.files.add(file);
    const path = resolve(file);
    if (!this.names.has(path)) this.names.set(path, file);
    if (namedAt) this.references.push({ file, namedAt });
  }

  /** Does what `key` names only once in this load, however many of its files need it. */
  once<T>(key: string, work: () => T): T {
    if (!this.results.has(key)) this.results.set(key, work());
    return this.results.get(key) as T;
  }

  /** `namedAt` is where another file refers to this one. A file that is missing is reported there. */
  readBytes(file: string, maxBytes: number, namedAt?: SourceLocation): Buffer | undefined {
    this.use(file, namedAt);
    try {
      const stats = statSync(file);
      if (!stats.isFile()) return this.error(namedAt ?? { file }, `${file} is not a file.`, "Name a file.");
      if (stats.size > maxBytes)
        return this.error({ file }, `The file is larger than ${maxBytes / 1024} KiB.`, "Split it.");
      return readFileSync(file);
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (code !== "ENOENT") return this.error({ file }, `${message}.`, "Make it readable.");
      const missing = namedAt ? `There is no file ${file}.` : "There is no such file.";
      return this.error(namedAt ?? { file }, missing, "Check its name and folder.");
    }
  }

  readText(file: string, maxBytes: number, namedAt?: SourceLocation): string | undefined {
    const bytes = this.readBytes(file, maxBytes, namedAt);
    if (bytes && !isUtf8(bytes)) return this.error({ file }, "The file is not UTF-8 text.", "Save it as UTF-8.");
    return bytes && new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
  }

  /** The name under which this load read a file, given any path to it. */
  find(file: string): string | undefined {
    return this.files.has(file) ? file : this.names.get(resolve(file));
  }

  /**
   * Copies another load's problems: those in one file, in the files that it names, and on the lines that name it.
   * False if that load did not read it.
   */
  copyProblems(other: Sources, path: string): boolean {
    const file = other.find(path);
    if (file === undefined) return false;
    const files = new Set([file]);
    // A Set's iterator also visits what is added on the way.
    for (const from of files) {
      this.use(from);
      for (const { file, namedAt } of other.references) if (namedAt.file === from) files.add(file);
    }
    const naming = other.references.filter((reference) => reference.file === file).map(({ namedAt }) => namedAt);
    for (const problem of other.problems) {
      if (files.has(problem.file!) || naming.some(({ file, line }) => file === problem.file && line === problem.line))
        this.add(problem);
    }
    return true;
  }

  remember(container: object, file: string, line: number, lines: Map<Site[1], number>): void {
    this.locations.set(container, { file, line, lines });
  }

  /** Copies data that another load has read, with its locations. */
  copyFrom(other: Sources, value: unknown): unknown {
    const location = other.locations.get(value as object);
    if (!location) return value;
    const copy = Array.isArray(value)
      ? value.map((item) => this.copyFrom(other, item))
      : Object.fromEntries(Object.entries(value as object).map(([key, item]) => [key, this.copyFrom(other, item)]));
    this.locations.set(copy, location);
    return copy;
  }

  /** Makes a map whose values keep their locations. The map itself is said to be at `site`. */
  assemble(entries: Entry[], site: Site): Raw {
    const map = Object.fromEntries(entries.map(([key, value]) => [key, value]));
    this.origins.set(map, new Map<Site[1], Site>(entries.map(([key, , site]) => [key, site])).set(undefined, site));
    return map;
  }

  /** The same for a list. The entries' keys are not used. */
  assembleList(entries: Entry[], site: Site): unknown[] {
    const list = entries.map(([, value]) => value);
    this.origins.set(list, new Map<Site[1], Site>(entries.map(([, , site], at) => [at, site])).set(undefined, site));
    return list;
  }

  locationOf(site: Site): SourceLocation | undefined {
    const [container, key] = originOf(site);
    const origins = this.origins.get(container);
    if (origins) return this.locationOf(origins.get(key) ?? origins.get(undefined)!);
    const location = this.locations.get(container);
    return location && { file: location.file, line: location.lines.get(key) ?? location.line };
  }

  /** The location of the value at `path`, or of its nearest parent that exists. */
  locationAtPath(root: object, path: readonly PropertyKey[]): SourceLocation | undefined {
    const [key, ...rest] = path as (string | number)[];
    const inner: unknown = key !== undefined && Object.hasOwn(root, key) ? root[key as keyof object] : undefined;
    const deeper = rest.length > 0 && inner instanceof Object ? this.locationAtPath(inner, rest) : undefined;
    return deeper ?? this.locationOf([root, key]);
  }

  add(given: Problem, fallback?: SourceLocation): void {
    const { site, ...problem } = given;
    const located = { ...problem, ...((site && this.locationOf(site)) ?? fallback) };
    const inline = located.file && this.inline.get(resolve(located.file));
    if (inline) Object.assign(located, this.locationOf([inline]));
    // A base machine is read once for itself and once for each variant, which may have other names to suggest.
    const text = formatProblem({ ...located, remedy: "" });
    const { severity, file, line } = located;
    const key = `${severity} ${file}`;
    const count = this.counts.get(key) ?? 0;
    if (this.reported.has(text) || count > MAX_PROBLEMS) return;
    this.reported.add(text);
    this.counts.set(key, count + 1);
    const more = {
      message: `The file has more than ${MAX_PROBLEMS} ${severity}s.`,
      remedy: "Mend these to see the rest.",
    };
    this.problems.push(count < MAX_PROBLEMS ? located : { severity, file, line, ...more });
  }

  error(location: SourceLocation | undefined, message: string, remedy: string): undefined {
    this.add({ severity: "error", message, remedy }, location);
  }

  warn(location: SourceLocation | undefined, message: string, remedy: string): undefined {
    this.add({ severity: "warning", message, remedy }, location);
  }

  /** The problems file by file, in line order. A file with errors shows no warnings, since errors often cause them. */
  sorted(): Problem[] {
    const broken = new Set(this.problems.filter(({ severity }) => severity === "error").map(({ file }) => file));
    const shown = this.problems.filter(({ severity, file }) => severity === "error" || !broken.has(file));
    const order = [...this.files];
    const rank = ({ file }: Problem) => order.indexOf(file!);
    return shown.sort((a, b) => rank(a) - rank(b) || (a.line ?? 0) - (b.line ?? 0));
  }

  get hasErrors(): boolean {
    return this.problems.some(({ severity }) => severity === "error");
  }

  /** Throws every problem if any is an error. */
  assertClean<T>(result: T | undefined): T {
    if (this.hasErrors) throw new DefinitionError(this.sorted());
    return result!;
  }
}
