import { resolve } from "node:path";
import type { Code, Machine } from "../../fsm/index.js";
import { isRaw, quote, suggest } from "../../fsm/internal.js";
import { isGameModule, MODULE_FILE } from "../code/bundle.js";
import { readDocument } from "../source/document.js";
import { readGameModule } from "../typed/game-module.js";
import { readMachineFile } from "./links.js";
import { machineFrom, type Scope } from "./machines.js";
import { type Exports, importModule } from "../code/modules.js";
import type { SourceLocation, Sources } from "../source/sources.js";

/** A machine as a file gives it, not yet checked. */
export interface UncheckedMachine {
  file: string;
  /** The name of its export, if the file is a module. */
  name?: string;
  definition: unknown;
  /** The code that was passed to `defineMachine`, if the export is the result of that call. */
  code?: Code;
}

/** Splits `machines.ts#goblin`. Any other file may have a # in its name. */
function splitReference(reference: string): { file: string; name?: string } {
  const [, file = "", name] = /^(.*)#([^#/\\]*)$/.exec(reference) ?? [];
  return MODULE_FILE.test(file) ? { file, name } : { file: reference };
}

export function isModule(reference: string): boolean {
  return MODULE_FILE.test(splitReference(reference).file);
}

/** The machine of a YAML or JSON file, those that a module exports, or the one that `module#name` picks. */
export async function readUncheckedMachines(
  reference: string,
  sources: Sources,
  namedAt?: SourceLocation,
): Promise<UncheckedMachine[]> {
  const { file, name } = splitReference(reference);
  if (!isModule(file)) return [{ file, definition: readDocument(file, sources, namedAt) }];

  const isGame = isGameModule(file);
  const run = isGame ? readGameModule : importModule;
  // The cases of a test file share one run.
  const exports = await sources.once(`module ${file}`, () => run(file, sources, namedAt));
  if (!exports) return [];

  const location = namedAt ?? { file };
  const all = isGame ? machinesOfGame(file, sources) : machinesIn(exports, file);
  if (all.length === 0)
    return sources.error(location, `${file} exports no machine.`, "Export what defineMachine returns.") ?? [];
  if (name === undefined) return all.filter((one) => one === all.find((other) => other.definition === one.definition));
  const picked = all.find((one) => one.name === name) ?? all.find((one) => idOf(one) === name);
  if (picked) return [picked];
  const names = all.map((one) => one.name!);
  return sources.error(location, `${file} exports no machine ${quote(name)}.`, suggest(name, names)) ?? [];
}

export function idOf({ definition }: UncheckedMachine): unknown {
  return Object(definition).id;
}

/** The single machine in `all`. Reports an error if there are several. */
export function onlyOne(
  all: UncheckedMachine[],
  sources: Sources,
  namedAt?: SourceLocation,
): UncheckedMachine | undefined {
  if (all.length <= 1) return all[0];
  const [{ name }] = all;
  const { file } = splitReference(all[0].file);
  return sources.error(
    namedAt ?? { file },
    `${file} exports several machines: ${all.map((one) => one.name).join(", ")}.`,
    `Pick one, as in ${file}#${name}.`,
  );
}

/** The one machine that a reference names. The scope's code is used if the definition has none of its own. */
export async function readOneMachine(reference: string, scope: Scope, sources: Sources, namedAt?: SourceLocation) {
  const written = onlyOne(await readUncheckedMachines(reference, sources, namedAt), sources, namedAt);
  return (
    written && machineFrom(written.definition, written.file, { ...scope, code: written.code ?? scope.code }, sources)
  );
}

/** The machines that a `game.ts` defines, once it has been read. */
function machinesOfGame(game: string, sources: Sources): UncheckedMachine[] {
  const start = `${resolve(game)}#`;
  const names = [...sources.inline.keys()]
    .filter((path) => path.startsWith(start))
    .map((path) => path.slice(start.length));
  return names.map((name) => ({
    file: `${game}#${name}`,
    name,
    definition: readMachineFile(`${game}#${name}`, sources),
  }));
}

function machinesIn(exports: Exports, file: string): UncheckedMachine[] {
  const written = (name: string, value: unknown): UncheckedMachine[] => {
    if (!isRaw(value) && !isMachine(value)) return [];
    if (isMachine(value)) return [{ file, name, definition: value.definition, code: value.code }];
    return typeof value.id === "string" && (value.states || value.regions) ? [{ file, name, definition: value }] : [];
  };
  // CommonJS has all its exports in the default one.
  const grouped = written("default", exports.default).length === 0 && isRaw(exports.default) ? exports.default : {};
  return Object.entries({ ...grouped, ...exports }).flatMap(([name, value]) => written(name, value));
}

/** Tests the shape and not the class, since the module may use another copy of this package. */
function isMachine(value: unknown): value is Machine {
  return value instanceof Object && "definition" in value && "model" in value;
}
