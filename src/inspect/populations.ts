import { type Machine, Population, type Value } from "../fsm/index.js";
import { Driver, quote } from "../fsm/internal.js";
import type { Loop } from "../server/internal.js";
import type { Edit, Instance, NamedPopulation, Subject } from "./subject.js";

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- of any machine
type Any = Population<any>;
type Fixed = Any | ReadonlyMap<unknown, Any> | ReadonlySet<Any> | readonly Any[] | { readonly [key: string]: Any };

/** A population or a collection of them, which is read again at each inspection; or a function that returns either. */
export type Populations = Fixed | (() => Fixed | Iterable<Any>);

/**
 * The populations that a room has named, as something to inspect. It holds no listener while nothing is selected.
 * It cannot say why an instance is frozen: a fault listener would keep the room's own calls from throwing.
 */
export class NamedPopulations implements Subject {
  private machines: [kind: string, machine: Machine][] = [];
  private changes = 0;

  constructor(
    private readonly named: Record<string, Populations>,
    private readonly loop: () => Loop | undefined,
  ) {
    if (Object.getPrototypeOf(Object(named)) !== Object.prototype || !named)
      throw new TypeError("inspect() takes populations by name, as in inspect(this, { goblins }).");
    for (const [name, given] of Object.entries(named)) {
      if (typeof given === "function") continue;
      if ("next" in Object(given) && Symbol.iterator in Object(given))
        throw new TypeError(
          `${quote(name)} is an iterator, which can be read only once. Give a function that returns it.`,
        );
      membersOf(name, given);
    }
  }

  tick(): number {
    return this.loop()?.tick ?? this.members().reduce((latest, { population }) => Math.max(latest, population.tick), 0);
  }

  status() {
    return { revision: this.revision(), tickMs: this.loop()?.tickMs ?? 0, problems: [], warnings: [] };
  }

  abilities() {
    return { pause: this.loop() !== undefined, edit: true, save: [], spawn: [] };
  }

  /** A kind has one machine, so a collection with several makes a kind of each. An empty one makes none. */
  kinds(): Map<string, NamedPopulation[]> {
    const kinds = new Map<string, NamedPopulation[]>();
    for (const [name, given] of Object.entries(this.named)) {
      const byMachine = new Map<Machine, NamedPopulation[]>();
      for (const member of membersOf(name, typeof given === "function" ? given() : given)) {
        const { machine } = member.population;
        if (!byMachine.has(machine)) byMachine.set(machine, []);
        byMachine.get(machine)!.push(member);
      }
      for (const [{ id }, members] of byMachine) {
        const kind = byMachine.size === 1 ? name : `${name} (${id})`;
        kinds.set(kinds.has(kind) ? members[0].label : kind, members);
      }
    }
    return kinds;
  }

  find(name: string): Instance | undefined {
    const found = this.locate(name);
    if (!found) return undefined;
    const { population, id } = found;
    const driver = new Driver(population);
    const kindOf = () =>
      [...this.kinds()].find(([, members]) => members.some((member) => member.population === population))?.[0];
    let isGone = false;
    return {
      population,
      id,
      get exists() {
        isGone ||= !population.has(id) || kindOf() === undefined;
        return !isGone;
      },
      get kind() {
        return kindOf()!;
      },
      params: () =>
        [...population.machine.model.params].map(([name, param]): [string, Value] => [name, driver.valueOf(id, param)]),
      // Only a spawn enters the root state, so the id now belongs to another instance.
      release: driver.onMove((moved, entered) => {
        if (moved === id && entered && !entered.parent) isGone = true;
      }),
    };
  }

  edit(edit: Edit): void {
    if (edit.op === "spawn") throw new Error("Only the room's own code can spawn here.");
    if (edit.op === "tune") {
      const members = this.kinds().get(edit.kind);
      if (!members) throw new Error(`There is no kind ${quote(edit.kind)}.`);
      for (const { population } of members) population.tune(edit.name, edit.value);
      return;
    }
    const found = this.locate(edit.entity);
    if (!found) throw new Error(`There is no instance ${quote(edit.entity)}.`);
    const { population, id } = found;
    if (edit.op === "set") population.set(id, edit.param, edit.value);
    else population.fire(id, edit.trigger, edit.fields);
  }

  /** Goes up when a kind comes, goes or gets another machine. */
  private revision(): number {
    const now = [...this.kinds()].map(([kind, [{ population }]]): [string, Machine] => [kind, population.machine]);
    const [before, after] = [this.machines.flat(), now.flat()];
    if (before.length !== after.length || after.some((part, index) => part !== before[index])) this.changes++;
    this.machines = now;
    return this.changes;
  }

  private locate(name: string): { population: Any; id: number } | undefined {
    const cut = name.lastIndexOf("/");
    const id = /^\d+$/.test(name.slice(cut + 1)) ? Number(name.slice(cut + 1)) : -1;
    const population = this.members().find(({ label }) => label === name.slice(0, cut))?.population;
    return population?.has(id) ? { population, id } : undefined;
  }

  private members(): NamedPopulation[] {
    return [...this.kinds().values()].flat();
  }
}

function memberOf(label: string, population: Population): NamedPopulation {
  return { label, population, nameOf: (id) => `${label}/${id}` };
}

function membersOf(name: string, given: unknown): NamedPopulation[] {
  if (given instanceof Population) return [memberOf(name, given)];
  if (typeof given !== "object" || given === null) throw notAPopulation(name);
  const entries =
    given instanceof Map
      ? [...given]
      : Object.entries(Symbol.iterator in given ? [...(given as Iterable<unknown>)] : given);
  return entries.map(([key, value], index): NamedPopulation => {
    const label = `${name}/${typeof key === "object" ? (key?.sessionId ?? index) : String(key)}`;
    if (!(value instanceof Population)) throw notAPopulation(label);
    return memberOf(label, value);
  });
}

function notAPopulation(label: string): Error {
  return new TypeError(
    `${quote(label)} is not a Population. Give inspect() a Population, a Map, array or record of them, or a function that returns one of those.`,
  );
}
