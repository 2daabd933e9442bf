import type { State, Trigger, Variable } from "../define/model.js";
import type { Value } from "../types.js";
import type { FieldValues } from "../store/fields.js";
import type { TakeListener } from "../store/listeners.js";
import type { Population } from "./population.js";
import type { RandomKeys } from "../store/cipher.js";
import { fraction } from "../store/random.js";
import { Evaluator } from "../explain/evaluator.js";
import type { Node } from "../expression/node.js";
import { loadInstance, saveInstance } from "../save/instance.js";
import { Status } from "../store/store.js";
import type { Datum } from "../values/types.js";
import type { Outcome } from "./tasks.js";

/** The owner of a population that keeps its own data under the same ids, and so needs no object for each instance. */
export interface Host {
  ownerOf(id: number): unknown;
  /** The instance has its row, and is about to enter its initial states. */
  beforeStart(id: number): void;
  /** The instance is about to be stepped, moved or despawned. Its code sees the params written now. */
  beforeStep(id: number): void;
  /**
   * Reads the host's data for an instance that will soon be stepped, to bring it into the cache. Returns any number.
   */
  prefetch?(id: number): number;
  /** The instance has run its exits, and is about to lose its row. */
  beforeRelease?(id: number): void;
  /** The instance has been despawned, and its id has not yet been used again. */
  onDespawn(id: number): void;
  /** An expression of the instance has given a result that may depend on a remote query. */
  onRemoteRead?(id: number): void;
}

/**
 * A population's calls for the rest of this package. They take the model's own objects in place of names and check
 * nothing, so they are fast enough for every entity in every tick.
 */
export class Driver {
  constructor(private readonly population: Population) {}

  /** One past the highest id ever given. */
  get end(): number {
    return this.population.store.end;
  }

  /** Changes of state so far. */
  get moves(): number {
    return this.population.store.moves;
  }

  /** With keys, random draws come from those and not from the seed. */
  get keys(): RandomKeys | undefined {
    return this.population.store.keys;
  }

  set keys(keys: RandomKeys | undefined) {
    this.population.store.keys = keys;
  }

  reserve(capacity: number): void {
    this.population.store.reserve(capacity);
  }

  /** The id that the next spawn will get. */
  nextId(): number {
    return this.population.store.nextId();
  }

  /** Adds an instance that is frozen by this error, without running any action. */
  spawnFrozen(error: Error): void {
    const { store, scheduler } = this.population;
    const id = store.nextId();
    store.allocate(id, undefined);
    scheduler.within(id, () => {
      throw error;
    });
  }

  /** Whether it exists and is not frozen. */
  isLive(id: number): boolean {
    return this.population.store.status[id] === Status.Live;
  }

  /** A boolean reads as 0 or 1. */
  read(id: number, param: Variable): number {
    return this.population.store.read(id, param);
  }

  write(id: number, param: Variable, value: number): void {
    this.population.store.write(id, param, value);
  }

  /** A param or a tuning value of any type, in the engine's own form. */
  datumOf(id: number, variable: Variable): Datum {
    return this.population.store.datumOf(id, variable);
  }

  assign(id: number, param: Variable, value: Datum): void {
    this.population.store.assign(id, param, value);
  }

  /** As `Population.save`, without the text, lists and maps. */
  saveNumbers(id: number): Int32Array {
    return saveInstance(this.population.store, id, false);
  }

  /** Takes what `saveNumbers` gave, and a value for each of `dataVariablesOf`. */
  load(id: number, words: ArrayLike<number>, data: readonly Datum[]): void {
    const { store, tasks, scheduler } = this.population;
    loadInstance(store, id, words, data);
    tasks.forgetFinished(id);
    scheduler.flush();
  }

  /** Advances the clock of a population that is empty. */
  skipTicks(count: number): void {
    this.population.store.tick += count;
  }

  /** Has the next step visit the instance. */
  wake(id: number): void {
    this.population.store.wake(id);
  }

  /** Sets the one listener for changes of params. */
  onWrite(listener: ((id: number, param: Variable) => void) | undefined): void {
    this.population.store.listeners.onWrite = listener;
  }

  /** A param or a tuning value, as plain data. */
  valueOf(id: number, variable: Variable): Value {
    return this.population.store.valueOf(id, variable);
  }

  /** Takes those of `fields` that the trigger declares. `onTake` gives `receipt` back. */
  fire(id: number, trigger: Trigger, fields?: FieldValues, receipt?: number): void {
    this.population.store.fire(id, trigger, fields, receipt);
  }

  /** The next number in [0, 1) from the instance's own stream. */
  random(id: number): number {
    return fraction(this.population.store.draw(id));
  }

  /** Sets the instance's position in its random stream. */
  seekRandom(id: number, position: number): void {
    const { words, rowWords, model } = this.population.store;
    words[id * rowWords + model.drawsSlot] = position;
  }

  /** Sets a tuning value. A boolean is 0 or 1. */
  tune(variable: Variable, value: Datum): void {
    this.population.store.tune(variable, value);
  }

  finishTask(id: number, state: string, outcome: Outcome): void {
    this.population.tasks.finish(id, state, outcome);
  }

  /**
   * Listens for every transition that is taken, even one that changes no state. Returns a function that removes the
   * listener.
   */
  onTake(listener: TakeListener): () => void {
    const { listeners } = this.population.store;
    listeners.takeListeners = [...listeners.takeListeners, listener];
    return () => (listeners.takeListeners = listeners.takeListeners.filter((other) => other !== listener));
  }

  /** Takes the tuning of another population of the same machine. */
  copyTuning(from: Population): void {
    for (const variable of from.machine.model.tuning.values()) this.tune(variable, from.store.datumOf(0, variable));
  }

  isActive(id: number, state: State): boolean {
    return this.population.store.isActive(id, state);
  }

  /** In document order, the machine first. */
  activeStates(id: number): State[] {
    return this.population.store.active(id);
  }

  activeLeaves(id: number): State[] {
    return this.population.store.leaves(id);
  }

  enteredAt(id: number, state: State): number {
    return this.population.store.enteredAt(id, state);
  }

  /** The seconds after which each timed transition of a state can first hold, with its target. */
  timersOf(id: number, { transitions }: State): { seconds: number; to: string }[] {
    return transitions.flatMap(({ timer, target }) =>
      timer && target ? [{ seconds: this.population.store.operand(id, timer.min), to: target.name }] : [],
    );
  }

  /** An expression's value now. Undefined if it reaches something missing, or depends on a guard. */
  evaluate(id: number, node: Node): Datum | undefined {
    return new Evaluator(this.population.store, id).evaluate(node);
  }

  /** Whether the next physics pass will visit the instance. */
  hasPhysics(id: number): boolean {
    const { model, mayHavePhysics } = this.population.store;
    return model.hasPhysics && mayHavePhysics[id] !== 0;
  }

  /** Reads the instance's row, to bring it into the cache. Returns any number. */
  prefetch(id: number): number {
    return this.population.store.prefetch(id);
  }

  /** Whether the next step will visit the instance. */
  isDue(id: number): boolean {
    const { store } = this.population;
    return store.dueAt[id] <= store.tick + 1;
  }

  /** Recomputes when the instance is due, to avoid a step in which changed values would cause nothing. */
  reschedule(id: number): void {
    this.population.scheduler.reschedule(id);
  }

  /**
   * Listens for every change of states, without the cost of a reason. `entered` is undefined when the instance freezes.
   * Returns a function that removes the listener.
   */
  onMove(listener: (id: number, entered: State | undefined) => void): () => void {
    const { listeners } = this.population.store;
    listeners.moveListeners = [...listeners.moveListeners, listener];
    return () => (listeners.moveListeners = listeners.moveListeners.filter((other) => other !== listener));
  }
}
