import type { Machine } from "../define/machine.js";
import type { State, Variable } from "../define/model.js";
import { lookUp, quote } from "../define/problems.js";
import { checkOptions } from "../options.js";
import { loadInstance, saveInstance } from "../save/instance.js";
import { Migration } from "../save/migrate.js";
import { load, save, type Snapshot } from "../save/snapshot.js";
import { legendOf, tableForReload } from "../save/table.js";
import type { Fault, Fields, Names, ParamEvent, Readable, TaskError, TransitionEvent, Warning } from "../types.js";
import type { Host } from "./driver.js";
import { checkFields } from "../store/fields.js";
import { Listeners } from "../store/listeners.js";
import { enter } from "./move.js";
import type { Run } from "./run.js";
import { Scheduler } from "./scheduler.js";
import { RunningSelf } from "./self.js";
import { Status, Store } from "../store/store.js";
import { toDatum } from "../values/plain.js";
import type { Datum } from "../values/types.js";
import { type Job, Tasks } from "./tasks.js";

/** The settings of a new population. */
export interface PopulationOptions {
  /** Steps a second; 30 by default. */
  tickRate?: number;
  /** A whole number, of which the low 32 bits count; 0 by default. */
  seed?: number;
  /** Room for this many instances from the start. It grows past that when needed. */
  capacity?: number;
  /** @internal */
  host?: Host;
  /** @internal Receives each task that should start. The population then does not run it. */
  takeJob?: (job: Job) => void;
}

/**
 * Any number of instances of one machine, on one clock.
 * ```ts
 * const guards = new Population(guard, { tickRate: 30, seed: 1 });
 * const id = guards.spawn();
 * guards.set(id, "hp", 0);
 * guards.step();
 * guards.states(id); // ["dead"]
 * ```
 */
export class Population<N extends Names = Names> {
  /** @internal */
  store!: Store;
  /** @internal */
  readonly host: Host | undefined;
  /** @internal */
  scheduler!: Scheduler;
  /** @internal */
  readonly tasks: Tasks;
  private current: Machine<N>;

  /** Makes an empty population of a machine that `defineMachine`, `extend` or `loadMachine` returned. */
  constructor(machine: Machine<N>, options: PopulationOptions = {}) {
    checkOptions("Population", options, { tickRate: true, seed: true, capacity: true, host: false, takeJob: false });
    const { tickRate = 30, seed = 0, capacity = 0, host, takeJob } = options;
    if (!machine?.model) throw new TypeError("A Population takes the machine that defineMachine() returns.");
    if (!(tickRate > 0 && Number.isFinite(tickRate)))
      throw new RangeError(`tickRate is ${quote(tickRate)}; give a number above 0.`);
    if (!Number.isInteger(seed)) throw new RangeError(`seed is ${quote(seed)}; give a whole number.`);
    this.current = machine;
    this.host = host;
    this.tasks = new Tasks(() => this.store, takeJob);
    this.adopt(new Store(machine.model, tickRate, seed | 0, new Listeners()));
    this.store.reserve(capacity);
  }

  /** The machine that it runs, which `redefine` replaces. */
  get machine(): Machine<N> {
    return this.current;
  }

  /** How many steps have been taken. */
  get tick(): number {
    return this.store.tick;
  }

  /** How many instances it holds, frozen ones included. */
  get size(): number {
    return this.store.size;
  }

  /** Adds an instance with the lowest free id and enters its initial states. `params` are set before that. */
  spawn(owner?: unknown, params?: Partial<N["params"]>): number {
    const { store } = this;
    const values = params && Object.entries(params).map(([name, value]) => this.checked(this.settable(name), value));
    const id = store.nextId();
    store.allocate(id, owner);
    if (values) for (const [param, value] of values) store.assign(id, param, value);
    this.host?.beforeStart(id);
    this.scheduler.within(id, start);
    return id;
  }

  /** Runs the exits of all its active states, and frees the id. */
  despawn(id: number): void {
    this.scheduler.despawn(this.existing(id));
  }

  /** Whether an instance has this id. */
  has(id: number): boolean {
    return typeof id === "number" && this.store.status[id] > Status.Free;
  }

  /** Advances the clock by one tick, and steps each instance in order of id. */
  step(): void {
    this.scheduler.step();
  }

  /** Runs the `physics` lists of all active states. The clock does not advance. */
  physics(): void {
    this.scheduler.physics();
  }

  /** Reads a param, or a trigger's field such as `hit.damage`. A list or a map is a copy. */
  get<K extends keyof Readable<N>>(id: number, param: K): Readable<N>[K] {
    return this.store.valueOf(this.existing(id), this.param(param as string)) as Readable<N>[K];
  }

  /** Writes a param. Throws if the value is of the wrong type, past the param's limit or NaN. */
  set<K extends keyof N["params"]>(id: number, param: K, value: N["params"][K]): void {
    const variable = this.settable(param as string);
    variable.isAssigned = true;
    this.store.assign(this.existing(id), variable, toDatum(variable, value));
    this.scheduler.flush();
  }

  /** Fires a trigger, for the instance's next step. A field that is left out has its default. */
  fire<T extends N["trigger"]>(id: number, trigger: T, fields?: Fields<N, T>): void {
    const { model } = this.store;
    const found = lookUp(model.triggers, "trigger", trigger, model.id);
    this.existing(id);
    if (fields !== undefined) checkFields(found, fields);
    if (found.fields) this.scheduler.running(id)?.countFiring();
    this.store.fire(id, found, fields);
  }

  /** Moves an instance to a state at once. From an action, the move waits until the running actions have finished. */
  goto(id: number, state: N["state"]): void {
    this.scheduler.goto(this.existing(id), this.state(state));
  }

  /** Reads a tuning value. */
  tuning<K extends keyof N["tuning"]>(name: K): N["tuning"][K] {
    return this.store.valueOf(0, this.tuned(name as string)) as N["tuning"][K];
  }

  /** Writes a tuning value, which all instances share. */
  tune<K extends keyof N["tuning"]>(name: K, value: N["tuning"][K]): void {
    this.store.tune(...this.checked(this.tuned(name as string), value));
  }

  /** The names of the active leaves, in document order. */
  states(id: number): N["state"][] {
    return this.store.leaves(this.existing(id)).map(({ name }) => name);
  }

  /** Whether a state is active. */
  in(id: number, state: N["state"]): boolean {
    return this.store.isActive(this.existing(id), this.state(state));
  }

  /**
   * The state that was active before `state`, which is the first active leaf by default. If `state` replaced no
   * sibling, the answer is that of its nearest ancestor that did.
   */
  previous(id: number, state?: N["state"]): N["state"] | undefined {
    for (let at = this.activeState(id, state); at?.parent; at = at.parent) {
      const previous = this.store.linked(id, at.parent.previousSlot);
      if (previous) return previous.name;
    }
    return undefined;
  }

  /** Seconds in `state`, or 0 if it is not active. By default, the first leaf. */
  timeIn(id: number, state?: N["state"]): number {
    const active = this.activeState(id, state);
    return active ? (this.tick - this.store.enteredAt(id, active)) / this.store.tickRate : 0;
  }

  /** Whether a fault has frozen the instance. */
  faulted(id: number): boolean {
    return this.store.status[this.existing(id)] === Status.Frozen;
  }

  /** Listens for every change of state, or only those of `id`. Returns a function that removes the listener. */
  onTransition(listener: (event: TransitionEvent<N>) => void, id?: number): () => void {
    return this.store.listeners.transitions.add(listener as (event: TransitionEvent) => void, id);
  }

  /** Listens for every change of a param, or only those of `id`. Returns a function that removes the listener. */
  onParam(listener: (event: ParamEvent<N>) => void, id?: number): () => void {
    return this.store.listeners.params.add(listener, id);
  }

  /**
   * Listens for faults. With no listener, the call in which an instance froze throws once all others have had their
   * turn. Returns a function that removes the listener.
   */
  onFault(listener: (fault: Fault) => void): () => void {
    return this.store.listeners.faults.add(listener);
  }

  /**
   * Listens for tasks that fail. With no listener, they go to the console. Returns a function that removes the
   * listener.
   */
  onTaskError(listener: (error: TaskError) => void): () => void {
    return this.store.listeners.taskErrors.add(listener);
  }

  /**
   * Listens for actions and conditions that meet a limit, such as a list that is full. Each cause is told at most once a
   * second. With no listener, they go to the console. Returns a function that removes the listener.
   */
  onWarning(listener: (warning: Warning) => void): () => void {
    return this.store.listeners.warnings.add(listener);
  }

  /**
   * Saves one instance, for prediction. Only the same definition and release can load it, so store a snapshot instead.
   */
  save(id: number): Int32Array {
    this.scheduler.assertIdle("save");
    return saveInstance(this.store, this.existing(id));
  }

  /**
   * Replaces an instance with one that `save` gave, and runs no action. A population of one also takes the clock, the
   * seed and the tuning; a larger one keeps its own.
   */
  load(id: number, saved: ArrayLike<number>): void {
    this.scheduler.assertIdle("load");
    loadInstance(this.store, this.existing(id), saved);
    this.tasks.forgetFinished(id);
    this.scheduler.flush();
  }

  /** The state of all instances, as JSON-ready data by name. */
  snapshot(): Snapshot {
    this.scheduler.assertIdle("snapshot");
    return save(this.store);
  }

  /**
   * Replaces all instances with those of a snapshot, and runs no action. One that does not fit throws and changes
   * nothing. Without `owner`, ids that this population already has keep their owners.
   */
  restore(snapshot: Snapshot, options: { owner?: (id: number) => unknown } = {}): void {
    checkOptions("restore", options, { owner: true });
    this.scheduler.assertIdle("restore");
    const { owners, end, listeners } = this.store;
    this.adopt(load(this.store, snapshot, options.owner ?? (owners.length > 0 ? (id) => owners[id] : undefined)));
    for (let id = 0; id < end; id++) if (!this.has(id)) listeners.forget(id);
    this.tasks.abortAll();
    this.scheduler.flush();
  }

  /**
   * Carries on with a changed definition. Instances keep their params and states by name, or else go to the
   * initial state of the nearest parent that is still there. Frozen ones run again.
   */
  redefine(machine: Machine<N>): void {
    this.scheduler.assertIdle("redefine");
    const old = this.store;
    const { model } = machine;
    const store = new Store(model, old.tickRate, old.seed, old.listeners);
    store.reserve(old.dueAt.length);
    store.moves = old.moves;
    store.keys = old.keys;
    const migration = new Migration(legendOf(old.model), tableForReload(old, model), store);
    for (let id = 0; id < old.end; id++) {
      migration.takeValues(id, old.owners[id]);
      if (old.model.hasTasks && this.has(id)) store.noteTaskChange(id);
    }
    this.current = machine;
    this.adopt(store);
    this.scheduler.each((run) => migration.takeStates(run));
  }

  private adopt(store: Store): void {
    this.store = store;
    store.host = this.host;
    this.scheduler = new Scheduler(
      store,
      (run) => new RunningSelf(this as unknown as Population, run),
      this.host,
      this.tasks,
    );
  }

  private existing(id: number): number {
    if (this.has(id)) return id;
    throw new RangeError(`Machine ${quote(this.current.id)} has no instance ${quote(id)}.`);
  }

  private checked(variable: Variable, value: unknown): [Variable, Datum] {
    return [variable, toDatum(variable, value)];
  }

  private param(name: string): Variable {
    return lookUp(this.store.model.params, "param", name, this.current.id);
  }

  private settable(name: string): Variable {
    const param = this.param(name);
    if (param.isField) throw new TypeError(`${quote(name)} is a field, which only a firing sets.`);
    return param;
  }

  private tuned(name: string): Variable {
    return lookUp(this.store.model.tuning, "tuning value", name, this.current.id);
  }

  private state(name: string): State {
    return lookUp(this.store.model.statesByName, "state", name, this.current.id);
  }

  private activeState(id: number, name: string | undefined): State | undefined {
    if (name === undefined) return this.store.active(this.existing(id)).findLast(isOnFirstBranch);
    return this.in(id, name) ? this.state(name) : undefined;
  }
}

function isOnFirstBranch({ parent, index }: State): boolean {
  return !parent || ((!parent.parallel || parent.index + 1 === index) && isOnFirstBranch(parent));
}

function start(run: Run): void {
  const [root] = run.store.model.states;
  enter(root, root, "none", run);
  run.store.listeners.moved(run.id, root);
  run.settle();
}
