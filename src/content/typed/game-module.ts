import { basename, resolve } from "node:path";
import { isRaw, quote, type Raw } from "../../fsm/internal.js";
import { CODE_KEYS, readExports } from "../code/code.js";
import { literalOf } from "../code/literals.js";
import { nameInMessages } from "../code/modules.js";
import { MAX_DEPTH } from "../source/document.js";
import type { SourceLocation, Sources } from "../source/sources.js";

/**
 * Reads a `game.ts` as the room file that it stands for. Its code makes it its own `module`, and each machine that it
 * defines becomes a name such as `game.ts#slime`, under which `sources` has the definition.
 */
export async function readGameModule(file: string, sources: Sources): Promise<Raw | undefined> {
  const exports = await readExports({ path: file }, sources);
  if (!exports) return undefined;
  const game = exports.default;
  if (!isRaw(game))
    return sources.error({ file }, "Its default export is not a game.", "Write export default defineGame({ … }).");

  const copier = new Copier(file, sources);
  const raw = copier.copy(game, { file, line: 1 }, 0) as Raw;
  const codeKey = CODE_KEYS.find((key) => game[key] !== undefined);
  if (codeKey && raw.module !== undefined)
    return sources.error(
      sources.locationOf([raw, codeKey]),
      `There are both ${codeKey} and module.`,
      "Keep the code in one.",
    );
  if (copier.isBroken) return undefined;
  if (codeKey) raw.module = basename(file);
  nameMachines(raw, file, sources);
  return raw;
}

/** Copies values as plain data, and tells `sources` the line of each. */
class Copier {
  isBroken = false;
  /** A value that is used twice has one copy, so a machine that two kinds share has one name. */
  private readonly copies = new Map<object, object>();

  constructor(
    private readonly file: string,
    private readonly sources: Sources,
  ) {}

  copy(value: unknown, usedAt: SourceLocation, depth: number): unknown {
    if (value === null || ["string", "boolean"].includes(typeof value) || Number.isFinite(value)) return value;
    if (typeof value === "number")
      return this.error(usedAt, `${value} is not a finite number.`, "Write a large one, such as 1e9.");
    if (typeof value === "function")
      return this.error(
        usedAt,
        "A function cannot stand here, since clients and recordings get a game as data.",
        "Put it under actions, guards or generators, and write its name here.",
      );
    if (!isPlain(value)) {
      const what = value instanceof Object ? `A ${value.constructor.name}` : quote(String(value));
      return this.error(usedAt, `${what} is not plain data.`, "Write an object, a list, text, a number or a boolean.");
    }
    if (depth > MAX_DEPTH)
      return this.error(usedAt, `Values nest deeper than ${MAX_DEPTH}.`, "Let no value hold itself.");
    return this.copies.get(value) ?? this.copyMembers(value, usedAt, depth);
  }

  private copyMembers(value: object, usedAt: SourceLocation, depth: number): object {
    const literal = literalOf(value);
    const { file, line = 1 } = literal ? { file: nameInMessages(literal.path, this.file), line: literal.line } : usedAt;
    const lines = literal?.lines ?? new Map();
    const copyAt = (key: string | number, member: unknown) =>
      this.copy(member, { file, line: lines.get(key) ?? line }, depth + 1);
    const isData = ([key, member]: [string, unknown]) =>
      member !== undefined && (depth > 0 || !CODE_KEYS.includes(key));
    const copy = Array.isArray(value)
      ? Array.from(value, (item, index) => copyAt(index, item))
      : Object.fromEntries(
          Object.entries(value)
            .filter(isData)
            .map(([key, member]) => [key, copyAt(key, member)]),
        );
    this.sources.remember(copy, file, line, lines);
    this.copies.set(value, copy);
    return copy;
  }

  private error(location: SourceLocation, message: string, remedy: string): undefined {
    this.isBroken = true;
    return this.sources.error(location, message, remedy);
  }
}

function isPlain(value: unknown): value is object {
  return Array.isArray(value) || (isRaw(value) && [Object.prototype, null].includes(Object.getPrototypeOf(value)));
}

/** Puts a name in place of each definition, wherever a room file or a machine has the name of a machine's file. */
function nameMachines(raw: Raw, file: string, sources: Sources): void {
  const names = new Map<Raw, string>();
  const nameOf = (machine: unknown): unknown => {
    if (!isRaw(machine)) return machine;
    if (!names.has(machine)) {
      const id = String(machine.id ?? "machine").replace(/[#/\\]/g, "_");
      const taken = new Set(names.values());
      let name = `#${id}`;
      for (let count = 2; taken.has(name); count++) name = `#${id}_${count}`;
      names.set(machine, name);
      sources.inline.set(resolve(file + name), machine);
      replaceIn(machine, "extends");
    }
    return basename(file) + names.get(machine);
  };
  const replaceIn = (map: unknown, key: string) => {
    if (!isRaw(map)) return;
    if (key in map) map[key] = nameOf(map[key]);
    const { include } = map;
    if (Array.isArray(include)) include.forEach((part, index) => (include[index] = nameOf(part)));
  };
  const valuesOf = (key: string) => Object.values(Object(raw[key]));
  for (const kind of [raw.player, ...valuesOf("players"), ...valuesOf("npcs")]) replaceIn(kind, "machine");
  for (const settings of [raw, ...valuesOf("maps")]) replaceIn(settings, "match");
}
