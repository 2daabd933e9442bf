import { type Code, defineMachine, type Machine, type MachineDefinition, type Population } from "../../fsm/index.js";
import { checkOptions } from "../../fsm/internal.js";
import { idOf, onlyOne, readUncheckedMachines } from "../machines/exported-machines.js";
import { linkDefinition } from "../machines/links.js";
import { machineFrom } from "../machines/machines.js";
import { Sources } from "../source/sources.js";
import { watchFiles, type Watcher } from "./watch.js";

/** A population of any machine, whatever its names. */
interface Reloadable {
  readonly machine: { readonly id: string };
  redefine(machine: never): void;
}

type Populations = Reloadable | Iterable<Reloadable>;

/** The callbacks of `watchMachine`. */
export interface WatchMachineOptions {
  /** Called for each new machine, once its populations have it. */
  onReload?(machine: Machine): void;
  /** Gets a `DefinitionError` for a broken file. By default it is printed. */
  onError?(error: Error): void;
}

/** Defines a machine without the world's actions, which a hand-written room cannot run. */
const define = (definition: MachineDefinition, code?: Code) => defineMachine(definition, code) as unknown as Machine;

/**
 * Gives running populations the machine of a file each time that it is saved, or leaves them as they are if it has
 * errors. Resolves once the file is watched.
 * ```ts
 * const watching = await watchMachine("goblin.yaml", goblins); // in onCreate
 * await watching.close(); // in onDispose
 * ```
 */
export async function watchMachine(
  file: string,
  populations: Populations | (() => Populations),
  options: WatchMachineOptions = {},
): Promise<Watcher> {
  checkOptions("watchMachine", options, { onReload: true, onError: true });
  const { onReload, onError = (error) => console.error(`Not reloaded: ${error.message}`) } = options;
  const current = () => {
    const given = typeof populations === "function" ? populations() : populations;
    return (Symbol.iterator in given ? [...given] : [given]) as unknown as Population[];
  };
  // An iterator can be read only once.
  if (typeof populations !== "function" && "next" in populations) populations = current();

  const read = async (sources: Sources) => {
    // Bases and parts are read here, so that they are watched even while there is no population.
    const all = (await readUncheckedMachines(file, sources)).map((one) => ({
      ...one,
      definition: linkDefinition(one.definition, one.file, sources),
    }));
    const next = new Map<Population, Machine | undefined>();
    /** Populations that share a machine go on sharing one. */
    const successors = new Map<Machine, Machine | undefined>();
    for (const population of current()) {
      const old = population.machine;
      if (!successors.has(old)) {
        const sameId = all.filter((one) => idOf(one) === old.id);
        const one = onlyOne(sameId.length > 0 ? sameId : all, sources);
        successors.set(
          old,
          one && machineFrom(one.definition, one.file, { code: one.code ?? old.code, define }, sources),
        );
      }
      next.set(population, successors.get(old));
    }
    return next;
  };

  // The first read finds the files to watch, and throws at once for a wrong path.
  const first = new Sources();
  await read(first);
  first.assertClean(undefined);
  return watchFiles(first.files, {
    read,
    onLoad(next) {
      for (const [population, machine] of next) population.redefine(machine!);
      for (const machine of new Set(next.values())) onReload?.(machine!);
    },
    onError,
  });
}
