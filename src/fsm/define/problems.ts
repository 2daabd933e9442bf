import { distance } from "fastest-levenshtein";

/** A location in a definition: a key of one of its objects or lists. Loaders turn it into a file and line. */
export type Site = readonly [container: object, key?: string | number];

/** One mistake in a definition or a file. */
export interface Problem {
  /** An error stops the definition from loading, and a warning does not. */
  severity: "error" | "warning";
  /** What is wrong. */
  message: string;
  /** How to put it right. */
  remedy: string;
  /** The state in which it is, if any. */
  state?: string;
  /** The file in which it is, if it was loaded from one. */
  file?: string;
  /** Its line in that file, counted from 1. */
  line?: number;
  /** @internal */
  site?: Site;
}

export function quote(value: unknown): string {
  const text = typeof value === "number" || typeof value === "function" ? String(value) : JSON.stringify(value);
  return text === undefined ? "nothing" : text.length > 80 ? `${text.slice(0, 80)}…` : text;
}

/** Ends a cause with a full stop, unless it ends as a sentence already. */
export function withStop(cause: string): string {
  return /[.?!]\s*$/.test(cause) ? cause.trimEnd() : `${cause}.`;
}

/** A remedy for an unknown name: the nearest known one, or else a few of them. */
export function suggest(name: unknown, known: Iterable<string>, otherwise = "None is declared."): string {
  const names = [...known];
  if (names.length === 0) return otherwise;
  const meant = likelyMeant(String(name), names);
  if (meant !== undefined) return `Did you mean ${quote(meant)}?`;
  return `Use one of ${names.slice(0, 20).map(quote).join(", ")}${names.length > 20 ? ", …" : ""}.`;
}

/** The nearest of the names that `name` could be a slip for. Short names get fewer slips, or all would be near. */
export function likelyMeant(name: string, known: string[]): string | undefined {
  const typed = name.slice(0, 64).toLowerCase();
  let [meant, fewest] = [undefined as string | undefined, Infinity];
  for (const candidate of known) {
    const other = candidate.toLowerCase();
    const edits = distance(typed, other);
    const isSwap = edits === 2 && [...typed].sort().join() === [...other].sort().join();
    const longest = Math.max(typed.length, other.length);
    const isNear = isSwap || edits <= Math.min(longest / 3, Math.max(2, typed.length / 3));
    const slips = isSwap ? 1 : edits;
    if (isNear && slips < fewest) [meant, fewest] = [candidate, slips];
  }
  return meant;
}

/** The entry of `known` with this name, or an error that suggests the nearest. */
export function lookUp<T>(known: Map<string, T>, what: string, name: string, machine: string): T {
  const found = known.get(name);
  if (found !== undefined) return found;
  throw new Error(`Machine ${quote(machine)} has no ${what} ${quote(name)}. ${suggest(name, known.keys())}`);
}

/** Spells out line breaks and other control characters, which a terminal would obey. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, (character) =>
    character === "\n" ? "\\n" : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function formatProblem({ severity, message, remedy, state, file, line }: Problem): string {
  const place = file === undefined ? "" : `${file}${line === undefined ? "" : `:${line}`}: `;
  return oneLine(`${place}${severity}${state === undefined ? "" : ` in state ${quote(state)}`}: ${message} ${remedy}`);
}

/** Everything that is wrong with a definition or a file, at once. */
export class DefinitionError extends Error {
  /** Always `DefinitionError`. */
  override name = "DefinitionError";

  constructor(
    /** Each mistake, with its remedy and its location. */
    readonly problems: Problem[],
  ) {
    super(problems.map(formatProblem).join("\n"));
  }
}

/** An error with a remedy, thrown by code that does not know its location. The caller adds that. */
export class Mistake extends Error {
  constructor(
    message: string,
    readonly remedy: string,
  ) {
    super(message);
  }
}

export function unknownName(what: string, name: unknown, known: Iterable<string>, otherwise?: string): Mistake {
  return new Mistake(`Unknown ${what} ${quote(name)}.`, suggest(name, known, otherwise));
}
