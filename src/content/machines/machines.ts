import { type Code, DefinitionError, type Machine, type MachineDefinition, type Problem } from "../../fsm/index.js";
import { defineWorldMachine, type GameOutline, isTrait, SENSES } from "../../world/internal.js";
import type { NamedFile } from "../code/code.js";
import { type SourceLocation, Sources } from "../source/sources.js";
import { isPartOf, linkDefinition, readMachineFile } from "./links.js";

export { resolveBeside } from "./links.js";

const UNKNOWN_TABLE = "Unknown table";

/** What a machine can name, beside its own values and the world's actions. */
export interface Scope {
  code?: Code;
  outline?: GameOutline;
  /** In place of `defineWorldMachine`. */
  define?: typeof defineWorldMachine;
  /** Whether something outside the machine reads this param. */
  isReadElsewhere?(param: string): boolean;
  /** The group of a kind that a table makes. */
  groupOf?(kind: string): string | undefined;
  /** The triggers that clients may fire on the machine in this file. */
  commandsOf?(file: string): unknown[];
  /** The parts that the room file adds to the machine in this file. */
  partsOf?(file: string): NamedFile[];
}

/**
 * A machine from a YAML or JSON file, with whatever it `extends` and `include`s. It may use the world's actions and `code`.
 * Throws a `DefinitionError` that gives the file and line of every problem.
 */
export function loadMachine(file: string, code?: Code): Machine {
  const sources = new Sources();
  const machine = sources.assertClean(readMachine(file, { code }, sources));
  machine.warnings.splice(0, Infinity, ...sources.sorted());
  return machine;
}

export function readMachine(file: string, scope: Scope, sources: Sources, namedAt?: SourceLocation) {
  return machineFrom(readMachineFile(file, sources, namedAt), file, scope, sources);
}

/** The definition in a YAML or JSON file, with whatever it extends and includes, and not yet checked. */
export function readDefinition(
  file: string,
  sources: Sources,
  namedAt?: SourceLocation,
): MachineDefinition | undefined {
  return linkDefinition(readMachineFile(file, sources, namedAt), file, sources);
}

export function machineFrom(
  data: unknown,
  file: string,
  { code, outline, define = defineWorldMachine, isReadElsewhere, commandsOf, partsOf }: Scope,
  sources: Sources,
): Machine | undefined {
  const definition = linkDefinition(data, file, sources, partsOf?.(file));
  if (definition === undefined) return undefined;
  if (commandsOf) queueCommands(definition, commandsOf(file));
  try {
    const machine = define(definition, code, outline);
    for (const warning of machine.warnings) {
      const [container, key] = warning.site ?? [];
      const isUsed = container === definition.params && (isUsedByWorld(String(key)) || isReadElsewhere?.(String(key)));
      if (!isUsed) sources.add(warning, { file, line: 1 });
    }
    return machine;
  } catch (error) {
    if (!(error instanceof DefinitionError)) throw error;
    for (const found of error.problems) {
      const problem = inGameTerms(found, outline);
      const at = problem.site && sources.locationOf(problem.site);
      // A table's name may be wrong in the room file, and would then be reported at each use.
      if (problem.message.startsWith(UNKNOWN_TABLE)) {
        const isSame = (known: Problem) => known.file === at?.file && known.message === problem.message;
        if (!sources.problems.some(isSame)) sources.add({ ...problem, state: undefined }, { file, line: 1 });
        continue;
      }
      if (!at || !isPartOf(definition, at.file)) {
        sources.add(problem, { file, line: 1 });
        continue;
      }
      // A part may be right in one machine and wrong in another, so the first in which it is wrong is named.
      const start = `${problem.message} It is read here as a part of `;
      const isKnown = sources.problems.some(
        (known) => known.file === at.file && known.line === at.line && known.message.startsWith(start),
      );
      if (!isKnown) sources.add({ ...problem, message: `${start}${file}.` });
    }
    return undefined;
  }
}

/** The engine calls any unknown name a param. In a game it may be a sense, a trait or a table. */
function inGameTerms(problem: Problem, outline: GameOutline | undefined): Problem {
  const name = /^Unknown param or tuning value "(\w+)"\.$/.exec(problem.message)?.[1];
  if (name === undefined) return problem;
  if (Object.hasOwn(SENSES, name)) return { ...problem, remedy: remedyForSense(name) };
  if (isTrait(name)) return { ...problem, remedy: `${problem.remedy} An entity's own is self.${name}.` };
  const isTable = Object.keys(outline?.tables ?? {}).some((table) => problem.remedy === `Did you mean "${table}"?`);
  if (!isTable) return problem;
  const remedy = `${problem.remedy} The room file names it so, under tables.`;
  return { ...problem, message: `${UNKNOWN_TABLE} "${name}".`, remedy };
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

/** Declaring these does something even if the machine never reads them: a kind can be hurt, has a longer bar, or looks for a target. */
function isUsedByWorld(param: string): boolean {
  const changes = SENSES[param]?.changes;
  return param === "maxHp" || changes === "whenWritten" || changes === "withTarget";
}
