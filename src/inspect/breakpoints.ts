import { Driver, quote, type State, type Transition } from "../fsm/internal.js";
import type { Breakpoint, TracedTransition } from "../protocol/internal.js";
import type { Instance, NamedPopulation, Subject } from "./subject.js";
import { trace } from "./trace.js";
import { Subscriptions } from "./subscriptions.js";

const MAX_BREAKPOINTS = 100;

interface Entry {
  breakpoint: Breakpoint;
  /** The instance that it is for. Undefined if it is for a whole kind. */
  instance?: Instance;
}

/** A room's breakpoints, which all its admins share. With none, it holds no listener. */
export class Breakpoints {
  private readonly entries = new Map<string, Entry>();
  private readonly subscriptions = new Subscriptions();
  /** This tick's transitions by entity, since which of them will hit a breakpoint is not known beforehand. */
  private readonly traced = new Map<string, TracedTransition[]>();

  constructor(
    private readonly subject: Subject,
    /** `transitions` are the entity's in this tick. The list is whole once the tick has ended. */
    private readonly onHit: (breakpoint: Breakpoint, entity: string, transitions: TracedTransition[]) => void,
  ) {}

  get all(): Breakpoint[] {
    return [...this.entries.values()].map(({ breakpoint }) => breakpoint);
  }

  add(breakpoint: Breakpoint): void {
    const { kind, entity, state: name, transition } = breakpoint;
    this.remove(breakpoint);
    if (this.entries.size >= MAX_BREAKPOINTS) throw new Error(`A room has at most ${MAX_BREAKPOINTS} breakpoints.`);
    const state = this.subject.kinds().get(kind)?.[0].population.machine.model.statesByName.get(name);
    if (!state) throw new Error(`There is no kind ${quote(kind)} with a state ${quote(name)}.`);
    if (transition && !state[transition.list][transition.index])
      throw new Error(`${quote(name)} has no such transition.`);
    const instance = entity === undefined ? undefined : this.subject.find(entity);
    if (entity !== undefined && instance?.kind !== kind) {
      instance?.release?.();
      throw new Error(`There is no entity ${quote(entity)} of that kind.`);
    }
    this.entries.set(keyOf(breakpoint), { breakpoint, instance });
    this.listen();
  }

  remove(breakpoint: Breakpoint): void {
    const key = keyOf(breakpoint);
    this.entries.get(key)?.instance?.release?.();
    this.entries.delete(key);
  }

  clear(): void {
    for (const breakpoint of this.all) this.remove(breakpoint);
    this.subscriptions.clear();
    this.traced.clear();
  }

  /** Call before each tick, since populations come and go with players. */
  listen(): void {
    if (this.entries.size + this.subscriptions.size === 0) return;
    this.traced.clear();
    for (const { breakpoint, instance } of this.entries.values())
      if (instance?.exists === false && !instance.mayReturn) this.remove(breakpoint);
    const kinds = new Set(this.all.map(({ kind }) => kind));
    const members = [...this.subject.kinds()].flatMap(([kind, ofKind]) =>
      kinds.has(kind) ? ofKind.map((member) => ({ kind, population: member.population, member })) : [],
    );
    this.subscriptions.update(members, ({ kind, member }) => this.listenTo(kind, member));
  }

  private listenTo(kind: string, { population, nameOf }: NamedPopulation): () => void {
    const driver = new Driver(population);
    const transitionsOf = (id: number) => {
      const name = nameOf(id);
      if (!this.traced.has(name)) this.traced.set(name, []);
      return this.traced.get(name)!;
    };
    const check = (id: number, isMet: (breakpoint: Breakpoint) => boolean) => {
      for (const { breakpoint, instance } of this.entries.values()) {
        const isFor = instance
          ? instance.population === population && instance.id === id && instance.exists
          : breakpoint.kind === kind;
        if (isFor && isMet(breakpoint)) this.onHit(breakpoint, nameOf(id), transitionsOf(id));
      }
    };
    const hasEntered = (id: number, entered: State, name: string) => {
      const state = population.machine.model.statesByName.get(name);
      return !!state && entered.contains(state) && driver.isActive(id, state);
    };
    const stops = [
      trace(this.subject, population, undefined, (traced, id) => transitionsOf(id).push(traced)),
      driver.onMove((id, entered) => {
        if (entered) check(id, ({ state, transition }) => !transition && hasEntered(id, entered, state));
      }),
      driver.onTake((id, taken) => check(id, (breakpoint) => isOn(breakpoint, taken))),
    ];
    return () => stops.forEach((stop) => stop());
  }
}

function isOn({ state, transition }: Breakpoint, { source, list, index }: Transition): boolean {
  return transition?.index === index && transition.list === list && state === source.name;
}

function keyOf({ kind, entity, state, transition }: Breakpoint): string {
  return JSON.stringify([kind, entity, state, transition?.list, transition?.index]);
}
