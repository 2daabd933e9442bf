import { type Machine, Population, type Value } from "../fsm/index.js";
import { Driver, quote } from "../fsm/internal.js";
import type { ListedKind } from "../protocol/internal.js";
import type { Edit, Instance, Subject } from "./subject.js";

const MOST_LISTED = 50;

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- of any machine
type Any = Population<any>;
type Fixed = Any | ReadonlyMap<unknown, Any> | ReadonlySet<Any> | readonly Any[] | { readonly [key: string]: Any };

/** A population or a collection of them, which is read again at each look; or a function that returns either. */
export type Populations = Fixed | (() => Fixed | Iterable<Any>);

/** The name of an instance is its population's label, a slash and its id. */
type Member = [label: string, population: Population];

/** The populations that a room has named, as something to inspect. It holds no listener while nothing is selected. */
export class NamedPopulations implements Subject {
  private machines: [kind: string, machine: Machine][] = [];
  private changes = 0;

  constructor(
    private readonly named: Record<string, Populations>,
    private readonly roomTick: () => number | undefined,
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
    return this.roomTick() ?? this.members().reduce((latest, [, { tick }]) => Math.max(latest, tick), 0);
  }

  /** Goes up when a kind comes, goes or gets another machine. */
  revision(): number {
    const now = [...this.kinds()].map(([kind, [{ machine }]]): [string, Machine] => [kind, machine]);
    const [before, after] = [this.machines.flat(), now.flat()];
    if (before.length !== after.length || after.some((part, index) => part !== before[index])) this.changes++;
    this.machines = now;
    return this.changes;
  }

  kinds(): Map<string, Population[]> {
    return new Map([...this.groups()].map(([kind, members]) => [kind, members.map(([, population]) => population)]));
  }

  find(name: string): Instance | undefined {
    const found = this.locate(name);
    if (!found) return undefined;
    const { population, id } = found;
    const driver = new Driver(population);
    const kindOf = () => [...this.kinds()].find(([, populations]) => populations.includes(population))?.[0];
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
      // Only a spawn enters the root, and then the id has gone to a newcomer.
      release: driver.onMove((moved, entered) => (isGone ||= moved === id && !!entered && !entered.parent)),
    };
  }

  /** A fault listener would keep the room's own calls from throwing, so the cause is left to the room. */
  faultOf(): undefined {
    return undefined;
  }

  edit(edit: Edit): void {
    if (edit.op === "spawn") throw new Error("Only the room's own code can spawn here.");
    if (edit.op === "set") {
      const found = this.locate(edit.entity);
      if (!found) throw new Error(`There is no instance ${quote(edit.entity)}.`);
      return found.population.set(found.id, edit.param, edit.value);
    }
    const populations = this.kinds().get(edit.kind);
    if (!populations) throw new Error(`There is no kind ${quote(edit.kind)}.`);
    for (const population of populations) population.tune(edit.name, edit.value);
  }

  /** The first instances of each kind that have this name or id, or this text in their label or an active state. */
  search(text: string): ListedKind[] {
    return [...this.groups()].map(([kind, members]) => {
      const instances: ListedKind["instances"] = [];
      for (const instance of matching(members, text.trim().toLowerCase())) {
        if (instances.length === MOST_LISTED) return { kind, instances, hasMore: true };
        instances.push(instance);
      }
      return { kind, instances, hasMore: false };
    });
  }

  private locate(name: string): { population: Population; id: number } | undefined {
    const cut = name.lastIndexOf("/");
    const id = /^\d+$/.test(name.slice(cut + 1)) ? Number(name.slice(cut + 1)) : -1;
    const population = this.members().find(([label]) => label === name.slice(0, cut))?.[1];
    return population?.has(id) ? { population, id } : undefined;
  }

  private members(): Member[] {
    return [...this.groups().values()].flat();
  }

  /** A kind has one machine, so a collection with several makes a kind of each. An empty one makes none. */
  private groups(): Map<string, Member[]> {
    const groups = new Map<string, Member[]>();
    for (const [name, given] of Object.entries(this.named)) {
      const byMachine = new Map<Machine, Member[]>();
      for (const member of membersOf(name, typeof given === "function" ? given() : given)) {
        const { machine } = member[1];
        if (!byMachine.has(machine)) byMachine.set(machine, []);
        byMachine.get(machine)!.push(member);
      }
      for (const [{ id }, members] of byMachine) {
        const kind = byMachine.size === 1 ? name : `${name} (${id})`;
        groups.set(groups.has(kind) ? members[0][0] : kind, members);
      }
    }
    return groups;
  }
}

function membersOf(name: string, given: unknown): Member[] {
  if (given instanceof Population) return [[name, given]];
  if (typeof given !== "object" || given === null) throw notAPopulation(name);
  const entries =
    given instanceof Map
      ? [...given]
      : Object.entries(Symbol.iterator in given ? [...(given as Iterable<unknown>)] : given);
  return entries.map(([key, value], index): Member => {
    const label = `${name}/${typeof key === "object" ? (key?.sessionId ?? index) : String(key)}`;
    if (!(value instanceof Population)) throw notAPopulation(label);
    return [label, value];
  });
}

function notAPopulation(label: string): Error {
  return new TypeError(
    `${quote(label)} is not a Population. Give inspect() a Population, a Map, array or record of them, or a function that returns one of those.`,
  );
}

function* matching(members: Member[], text: string): Generator<ListedKind["instances"][number]> {
  const states = members[0][1].machine.model.states.filter(
    ({ name, parent }) => parent && name.toLowerCase().includes(text),
  );
  for (const [label, population] of members) {
    const prefix = `${label.toLowerCase()}/`;
    const takesAll = prefix.includes(text);
    const wantedId = Number(text.startsWith(prefix) ? text.slice(prefix.length) : text);
    const driver = new Driver(population);
    for (let id = 0; id < driver.end; id++) {
      if (!population.has(id)) continue;
      if (takesAll || id === wantedId || states.some((state) => driver.isActive(id, state)))
        yield { name: `${label}/${id}`, states: population.states(id), frozen: population.faulted(id) };
    }
  }
}
