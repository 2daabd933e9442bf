import { dirname, isAbsolute, join, resolve } from "node:path";
import { type Code, DefinitionError, extend, type Machine, type MachineDefinition } from "../../fsm/index.js";
import { isRaw, quote } from "../../fsm/internal.js";
import { defineWorldMachine, type MatchOutline, SENSES } from "../../world/internal.js";
import { MODULE_FILE } from "../code/bundle.js";
import { readDocument } from "../source/document.js";
import { type SourceLocation, Sources } from "../source/sources.js";

const MAX_EXTENDS_DEPTH = 16;

/** What a machine can name, beside its own values and the world's actions. */
export interface Scope {
  code?: Code;
  match?: MatchOutline;
  /** Whether something outside the machine reads this param. */
  isReadElsewhere?(param: string): boolean;
  /** The triggers that clients may fire on the machine in this file. */
  commandsOf?(file: string): unknown[];
}

/** Resolves a path that is written in `file` against that file's folder. Backslashes count as slashes. */
export function resolveBeside(file: string, path: string): string {
  return isAbsolute(path) ? path : join(dirname(file), path.replaceAll("\\", "/"));
}

/**
 * A machine from a YAML or JSON file, with whatever it `extends`. It may use the world's actions and `code`.
 * Throws a `DefinitionError` that gives the file and line of every problem.
 */
export function loadMachine(file: string, code?: Code): Machine {
  const sources = new Sources();
  const machine = sources.assertClean(readMachine(file, { code }, sources));
  machine.warnings.splice(0, Infinity, ...sources.sorted());
  return machine;
}

export function readMachine(file: string, scope: Scope, sources: Sources, namedAt?: SourceLocation) {
  return machineFrom(readDefinition(file, sources, namedAt), file, scope, sources);
}

/** The definition in a YAML or JSON file, merged over whatever it `extends` and not yet checked. */
export function readDefinition(
  file: string,
  sources: Sources,
  namedAt?: SourceLocation,
): MachineDefinition | undefined {
  if (MODULE_FILE.test(file.replace(/#\w*$/, "")))
    return sources.error(namedAt ?? { file }, `${file} is a module.`, "Name a YAML or JSON file here.");
  return withBase(readDocument(file, sources, namedAt), [file], sources);
}

export function machineFrom(
  data: unknown,
  file: string,
  { code, match, isReadElsewhere, commandsOf }: Scope,
  sources: Sources,
  define = defineWorldMachine,
): Machine | undefined {
  const definition = withBase(data, [file], sources);
  if (definition === undefined) return undefined;
  if (commandsOf) queueCommands(definition, commandsOf(file));
  try {
    const machine = define(definition, code, match);
    for (const warning of machine.warnings) {
      const [container, key] = warning.site ?? [];
      const isUsed = container === definition.params && (isUsedByWorld(String(key)) || isReadElsewhere?.(String(key)));
      if (!isUsed) sources.add(warning, { file, line: 1 });
    }
    return machine;
  } catch (error) {
    if (!(error instanceof DefinitionError)) throw error;
    for (const problem of error.problems) {
      const sense = Object.keys(SENSES).find((name) => problem.message === `Unknown param or tuning value "${name}".`);
      const remedy = sense ? remedyForSense(sense) : problem.remedy;
      sources.add({ ...problem, remedy }, { file, line: 1 });
    }
    return undefined;
  }
}

function remedyForSense(name: string): string {
  const { needs } = SENSES[name];
  return `To use this sense, declare it under params${needs ? `, with ${needs}: true in the room file` : ""}.`;
}

/**
 * Turns each command's bare trigger into one with empty fields, so that every firing counts and has its own answer.
 * The list is changed in place, since its lines are known by its identity.
 */
function queueCommands(definition: MachineDefinition, commands: unknown[]): void {
  const { triggers } = Object(definition);
  if (!Array.isArray(triggers)) return;
  triggers.forEach((trigger, index) => {
    if (typeof trigger === "string" && commands.includes(trigger)) triggers[index] = { [trigger]: {} };
  });
}

/** Declaring these does something even if the machine never reads them: a kind can be hurt, or looks for a target. */
function isUsedByWorld(param: string): boolean {
  const changes = SENSES[param]?.changes;
  return changes === "whenWritten" || changes === "withTarget";
}

/** The definition merged over whatever it `extends`. `chain` is the files that led to it, its own last. */
export function withBase(data: unknown, chain: string[], sources: Sources): MachineDefinition | undefined {
  if (!isRaw(data) || data.extends === undefined) return data as MachineDefinition | undefined;
  const location = sources.locationOf([data, "extends"]);
  if (typeof data.extends !== "string")
    return sources.error(location, `extends is ${quote(data.extends)}.`, "Name a file.");
  const file = resolveBeside(chain.at(-1)!, data.extends);
  if (chain.some((earlier) => resolve(earlier) === resolve(file))) {
    return sources.error(
      location,
      `These files extend each other: ${[...chain, file].join(" -> ")}.`,
      "Remove one extends.",
    );
  }
  if (chain.length > MAX_EXTENDS_DEPTH)
    return sources.error(location, `More than ${MAX_EXTENDS_DEPTH} files extend in a row.`, "Merge some.");

  const base = withBase(readDocument(file, sources, location), [...chain, file], sources);
  if (base === undefined) return undefined;
  if (!isRaw(base)) return sources.error(location, `${file} is not a machine.`, "Name a file with an id and states.");
  delete data.extends;
  return extend(base as MachineDefinition, data);
}
