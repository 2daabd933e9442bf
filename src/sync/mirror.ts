import { ArraySchema } from "@colyseus/schema";
import type { Machine, Names, Population, SyncScope } from "../fsm/index.js";
import { Driver, type State } from "../fsm/internal.js";
import { KindInfo, type Params, type States } from "../protocol/index.js";
import { type BitSet, exclude, include, includes } from "./bit-set.js";
import { Leaves } from "./leaves.js";
import { ParamWriter, syncedTo } from "./params.js";
import { leafFor, mapFor } from "./parts.js";

type Target = Pick<States, "kind" | "state" | "since" | "more" | "trail"> & Partial<Pick<States, "params" | "data">>;

const SEEN_BY_ALL = syncedTo("view", "room");

/** The tracked instances of one population. */
interface Group {
  population: Population;
  driver: Driver;
  tracked: Map<number, Tracked>;
  /** Its keys. Among a million, of whom few are tracked, asking the map about each that moves takes a twentieth of a tick. */
  ids: BitSet;
  stop: () => void;
}

class Tracked extends Leaves {
  /** How many leaves the target has. */
  written = 1;
  /** Whether it waits to be written. */
  isChanged = false;
  params: ParamWriter | undefined = undefined;

  constructor(
    readonly id: number,
    readonly kind: DeclaredKind,
    readonly target: Target,
  ) {
    super();
  }
}

interface DeclaredKind {
  name: string;
  /** The machine that was last declared for this kind. */
  machine?: object;
  index: number;
  /** Only ever added to, so a state keeps its number when its machine is reloaded. */
  numbers: Map<string, number>;
}

/**
 * Keeps `States` objects equal to the machines behind them, short-lived states and synced params included.
 * ```ts
 * const mirror = new StateMirror(this.state.kinds, () => this.state.tick);
 * mirror.track(goblins, id, goblin.states);   // when it appears; untrack() when it goes
 * mirror.flush();                             // before each patch
 * ```
 */
export class StateMirror {
  /** @internal Called with each target that `flush` has written to. */
  onWrite: ((target: object) => void) | undefined = undefined;
  private readonly declared = new Map<string, DeclaredKind>();
  private readonly groups = new Map<object, Group>();
  /** One for each tracked instance that has synced params. */
  private readonly writers = new Set<ParamWriter>();
  private readonly changed: Tracked[] = [];

  /** `kinds` is the array of `KindInfo` in the room's state, which the mirror fills. */
  constructor(
    private readonly kinds: { readonly [index: number]: KindInfo; push(kind: KindInfo): number },
    /** The room's tick. A population may be on a clock of its own. */
    private readonly now: () => number,
  ) {}

  /** Lists a machine's states by name in `kinds`. Tracking does this too, when it first meets the machine. */
  declare<N extends Names>(machine: Machine<N>, name = machine.id): void {
    let kind = this.declared.get(name);
    if (!kind) {
      kind = { name, index: this.kinds.push(new KindInfo({ name })) - 1, numbers: new Map() };
      this.declared.set(name, kind);
    }
    for (const state of machine.model.states) if (state.isLeaf) this.numberOf(kind, state);
    kind.machine = machine;
    const info = this.kinds[kind.index];
    const flags = [...machine.model.synced.keys()].filter(({ boolean }) => boolean).map(({ name }) => name);
    if (String(flags) !== String([...(info.flags ?? [])])) info.flags = new ArraySchema(...flags);
  }

  /** Keeps `target` equal to the states of an instance, and to its params that are synced as `view` or `room`. */
  track<N extends Names>(machines: Population<N>, id: number, target: Target, kindName = machines.machine.id): void {
    const population = machines as unknown as Population;
    if (!this.declared.has(kindName)) this.declare(machines.machine, kindName);
    const kind = this.declared.get(kindName)!;
    const group = this.groups.get(population) ?? this.createGroup(population);
    const tracked = new Tracked(id, kind, target);
    this.stopParams(group.tracked.get(id));
    group.tracked.set(id, tracked);
    include(group.ids, id);
    target.kind = kind.index;
    this.reread(group, tracked);
    this.write(tracked);
    this.startParams(group, tracked);
  }

  /**
   * Keeps a `Params` equal to the params that a machine syncs to `scope`, such as one that only the owner's
   * view holds. Returns the call that stops it.
   */
  trackParams<N extends Names>(population: Population<N>, id: number, scope: SyncScope, target: Params): () => void {
    const writer = new ParamWriter(population as unknown as Population, id, syncedTo(scope), target);
    writer.write();
    this.writers.add(writer);
    return () => this.writers.delete(writer);
  }

  /** Stops tracking an instance. Call it when the instance or its target goes. */
  untrack<N extends Names>(population: Population<N>, id: number): void {
    const group = this.groups.get(population);
    if (!group) return;
    this.stopParams(group.tracked.get(id));
    group.tracked.delete(id);
    exclude(group.ids, id);
    if (group.tracked.size > 0) return;
    group.stop();
    this.groups.delete(population);
  }

  /** Call after a population has been restored, loaded or redefined, which changes states without any transition. */
  refresh(): void {
    for (const group of this.groups.values()) {
      const { population } = group;
      for (const one of group.tracked.values()) {
        if (!population.has(one.id)) continue;
        if (one.kind.machine !== population.machine) this.declare(population.machine, one.kind.name);
        this.reread(group, one);
        this.startParams(group, one);
        this.noteChange(one);
      }
    }
  }

  /** Writes all that has changed to the targets. Call it before each patch. */
  flush(): void {
    for (const tracked of this.changed) {
      this.write(tracked);
      this.onWrite?.(tracked.target);
    }
    this.changed.length = 0;
    for (const writer of this.writers) if (writer.write()) this.onWrite?.(writer.target);
  }

  private stopParams(tracked: Tracked | undefined): void {
    if (tracked?.params) this.writers.delete(tracked.params);
  }

  private startParams({ population }: Group, tracked: Tracked): void {
    if (tracked.params || population.machine.model.synced.size === 0) return;
    tracked.params = new ParamWriter(population, tracked.id, SEEN_BY_ALL, tracked.target);
    tracked.params.write();
    this.writers.add(tracked.params);
  }

  private createGroup(population: Population): Group {
    const driver = new Driver(population);
    const tracked = new Map<number, Tracked>();
    const ids: BitSet = [];
    const stop = driver.onMove((id, entered) => {
      if (!includes(ids, id)) return;
      const one = tracked.get(id)!;
      one.move(driver.activeLeaves(id), entered, this.now());
      this.noteChange(one);
    });
    const group = { population, driver, tracked, ids, stop };
    this.groups.set(population, group);
    return group;
  }

  private reread({ population, driver }: Group, tracked: Tracked): void {
    const enteredAt = (state: State) => Math.max(0, this.now() - population.tick + driver.enteredAt(tracked.id, state));
    tracked.replace(driver.activeLeaves(tracked.id), enteredAt);
  }

  private noteChange(tracked: Tracked): void {
    if (!tracked.isChanged) this.changed.push(tracked);
    tracked.isChanged = true;
  }

  private write(tracked: Tracked): void {
    const { target, entries, written, kind, trail } = tracked;
    for (let i = written - 1; i >= entries.length && i > 0; i--) target.more!.delete(String(i));
    for (let i = 0; i < entries.length; i++) {
      // Where there is a trail, leaves may also have changed places.
      if (!trail && !entries[i].isNew) continue;
      if (i >= written) {
        target.more ??= mapFor(target);
        target.more.set(String(i), leafFor(target));
      }
      const leaf = i === 0 ? target : target.more!.get(String(i))!;
      leaf.state = this.numberOf(kind, entries[i].state);
      leaf.since = entries[i].since;
    }
    if (trail?.length) {
      const steps = trail.map(
        ({ from, state, since }) => `${this.numberOf(kind, from)},${this.numberOf(kind, state)},${since}`,
      );
      target.trail = steps.join(" ");
    }
    tracked.written = entries.length;
    tracked.isChanged = false;
    tracked.markWritten();
  }

  private numberOf({ index, numbers }: DeclaredKind, { name }: State): number {
    let number = numbers.get(name);
    if (number === undefined) numbers.set(name, (number = this.kinds[index].states.push(name) - 1));
    return number;
  }
}
