import {
  type Model,
  NO_COLUMN,
  NO_FLAG,
  type Operand,
  STACK_DEPTH,
  type State,
  type Trigger,
  type Variable,
} from "../define/model.js";
import { quote, withStop } from "../define/problems.js";
import { toTicks } from "../define/time.js";
import type { Value } from "../types.js";
import type { Host } from "../run/driver.js";
import { isEqual } from "../values/data-map.js";
import { toPlain } from "../values/plain.js";
import type { Datum } from "../values/types.js";
import { copiedInto, packedArray, viewAs } from "./arrays.js";
import { maskOf, readBits, WORD_BITS, writeBits } from "./bits.js";
import { NEVER } from "./due.js";
import { type FieldValues, takeFields } from "./fields.js";
import { Firings, NO_STATE } from "./firings.js";
import type { Listeners } from "./listeners.js";
import { BehaviourObjects } from "./objects.js";
import type { RandomKeys } from "./cipher.js";
import { mix } from "./random.js";

export const enum Status {
  Free,
  Live,
  Frozen,
}

export const UNFIRED = -0x7fffffff;
export const MAX_INSTANCES = 2 ** 23;

/** All instances of one machine as rows of plain numbers. `define/layout.ts` has a drawing of a row. */
export class Store {
  tick = 0;
  stepping = false;
  keys: RandomKeys | undefined = undefined;
  host: Host | undefined = undefined;
  moves = 0;
  /** Goes up with each change of tuning. */
  tuningVersion = 0;
  /** The highest id that has been woken since the step began. */
  highestWoken = -1;
  size = 0;
  /** One past the highest id ever given. */
  end = 0;
  /** The rows, as 32-bit words. `values` is the same bytes as floats. */
  words = new Int32Array(0);
  values = new Float64Array(0);
  /** The first tick in which each instance could do anything. It is outside the rows so that scanning it is quick. */
  dueAt = new Int32Array(0);
  status = new Uint8Array(0);
  /** Set while an instance may have an active state with physics. It is empty if the machine has no such state. */
  mayHavePhysics = new Uint8Array(0);
  readonly shared: Float64Array;
  /** For each param that is text, a list or a map, its values by id. */
  readonly columns: Datum[][];
  readonly sharedData: Datum[];
  readonly rowWords: number;
  readonly linkMask: number;
  readonly owners: unknown[] = [];
  readonly objects = new BehaviourObjects();
  readonly firings: Firings;
  /** The instances whose tasks may have to start or stop, each with the states that it has left. */
  readonly taskChanges = new Map<number, Set<State>>();
  private firstFree = 0;
  /** The tick at which each warning was last given. */
  private warned: Map<string, number> | undefined = undefined;

  constructor(
    readonly model: Model,
    readonly tickRate: number,
    public seed: number,
    readonly listeners: Listeners,
  ) {
    this.shared = copiedInto(packedArray(Float64Array, model.shared.length), model.shared);
    this.columns = model.dataParams.map(() => []);
    this.sharedData = model.dataTuning.map(({ initial }) => initial);
    this.rowWords = model.rowWords;
    this.linkMask = maskOf(model.linkBits);
    this.firings = new Firings(model);
  }

  reserve(capacity: number): void {
    if (capacity > MAX_INSTANCES) throw new RangeError(`A population holds at most ${MAX_INSTANCES} instances.`);
    if (capacity <= this.dueAt.length) return;
    this.words = copiedInto(packedArray(Int32Array, capacity * this.rowWords), this.words);
    this.values = viewAs(Float64Array, this.words);
    this.dueAt = copiedInto(packedArray(Int32Array, capacity).fill(NEVER), this.dueAt);
    this.status = copiedInto(packedArray(Uint8Array, capacity), this.status);
    if (this.model.hasPhysics) this.mayHavePhysics = copiedInto(packedArray(Uint8Array, capacity), this.mayHavePhysics);
    this.firings.reserve(capacity);
    for (const { column, initial } of this.model.dataParams) {
      const values = this.columns[column];
      this.columns[column] = Array.from({ length: capacity }, (_, id) => values[id] ?? initial);
    }
  }

  /** The lowest free id, so that ids need no place in a snapshot. */
  nextId(): number {
    while (this.firstFree < this.end && this.status[this.firstFree] !== Status.Free) this.firstFree++;
    return this.firstFree;
  }

  /** Gives `id` a fresh row with no state entered. */
  allocate(id: number, owner: unknown): void {
    if (id >= this.dueAt.length) this.reserve(Math.max(id + 1, Math.min(MAX_INSTANCES, Math.floor(id * 1.25))));
    const row = id * this.rowWords;
    const { words, model } = this;
    for (const param of model.params.values()) this.put(id, param, param.initial);
    for (const { slot } of model.plainTriggers) words[row + slot] = words[row + slot + 1] = UNFIRED;
    for (const { slot } of model.cooldowns) words[row + slot] = UNFIRED;
    if (owner !== undefined) this.owners[id] = owner;
    this.status[id] = Status.Live;
    this.wake(id);
    this.end = Math.max(this.end, id + 1);
    this.size++;
    if (this.size === this.end) this.firstFree = this.end;
  }

  release(id: number): void {
    for (const state of this.active(id)) {
      if (state.behaviourClass) this.objects.release(id, state);
      if (state.invoke) this.noteTaskChange(id).add(state);
    }
    this.firings.drop(id);
    this.words.fill(0, id * this.rowWords, (id + 1) * this.rowWords);
    for (const param of this.model.dataParams) this.put(id, param, param.initial);
    if (id < this.owners.length) this.owners[id] = undefined;
    this.status[id] = Status.Free;
    this.dueAt[id] = NEVER;
    if (this.model.hasPhysics) this.mayHavePhysics[id] = 0;
    this.firstFree = Math.min(this.firstFree, id);
    this.size--;
    this.listeners.forget(id);
  }

  /** Marks a state active without running anything. */
  markActive(id: number, state: State, enteredAt: number): void {
    const row = id * this.rowWords;
    this.setLink(row, state.slot, state.index);
    this.words[row + state.enteredSlot] = enteredAt;
    if (state.parent !== undefined && state.parent.historySlot >= 0)
      this.setLink(row, state.parent.historySlot, state.index);
    if (state.physics.length > 0) this.mayHavePhysics[id] = 1;
    if (state.behaviourClass !== undefined) this.objects.acquire(id, state);
    if (state.invoke !== undefined) this.noteTaskChange(id);
  }

  /**
   * Notes that the instance's tasks may have to start or stop. Returns the set to which to add the states that it left.
   */
  noteTaskChange(id: number): Set<State> {
    if (!this.taskChanges.has(id)) this.taskChanges.set(id, new Set());
    return this.taskChanges.get(id)!;
  }

  /** A param or a tuning value that is a number or a boolean. A boolean is 0 or 1. */
  read(id: number, { flag, operand }: Variable): number {
    const row = id * this.rowWords;
    if (operand >= 0) return this.values[(row >> 1) + operand];
    return flag === NO_FLAG ? this.shared[~operand] : readBits(this.words, row, this.model.flagsSlot + flag, 1);
  }

  /** A param or a tuning value of any type. */
  datumOf(id: number, variable: Variable): Datum {
    const { column } = variable;
    if (column === NO_COLUMN) return this.read(id, variable);
    return variable.isTuning ? this.sharedData[column] : this.columns[column][id];
  }

  /** Stores a param without checking it, waking the instance or calling listeners. */
  put(id: number, { flag, operand, column }: Variable, value: Datum): void {
    const row = id * this.rowWords;
    if (operand >= 0) this.values[(row >> 1) + operand] = value as number;
    else if (column !== NO_COLUMN) this.columns[column][id] = value;
    else writeBits(this.words, row, this.model.flagsSlot + flag, 1, value === 0 ? 0 : 1);
  }

  write(id: number, param: Variable, value: number): void {
    const old = this.read(id, param);
    if (old !== value) this.change(id, param, old, value);
  }

  /** `write` for a param of any type. */
  assign(id: number, param: Variable, value: Datum): void {
    if (typeof value === "number") return this.write(id, param, value);
    const old = this.columns[param.column][id];
    if (isEqual(old, value)) return;
    this.put(id, param, value);
    this.noteChange(id, param, old);
  }

  private change(id: number, param: Variable, old: number, value: number): void {
    if (value !== value) throw new RangeError(`${quote(param.name)} would become NaN.`);
    // Adding 0 turns -0 into 0, which is all that JSON keeps.
    this.put(id, param, value + 0);
    this.noteChange(id, param, old);
  }

  private noteChange(id: number, param: Variable, old: Datum): void {
    this.wake(id);
    this.listeners.onWrite?.(id, param);
    if (this.listeners.params.hasListener(id)) this.announce(id, param, old);
  }

  private announce(id: number, param: Variable, old: Datum): void {
    const from = toPlain(param.type, old);
    this.listeners.params.emit({ id, tick: this.tick, param: param.name, from, to: this.valueOf(id, param) });
  }

  operand(id: number, operand: Operand): number {
    return operand >= 0 ? this.values[((id * this.rowWords) >> 1) + operand] : this.shared[~operand];
  }

  valueOf(id: number, variable: Variable): Value {
    return variable.type.kind === "number"
      ? this.read(id, variable)
      : toPlain(variable.type, this.datumOf(id, variable));
  }

  tune(variable: Variable, value: Datum): void {
    if (isEqual(this.datumOf(0, variable), value)) return;
    if (typeof value === "number") this.shared[~variable.operand] = value;
    else this.sharedData[variable.column] = value;
    this.tuningVersion++;
    this.highestWoken = this.end - 1;
    this.dueAt.fill(0, 0, this.end);
  }

  /** Says that a limit was met, at most once a second for each cause. */
  warn(id: number, cause: string): void {
    const { tick, model, listeners } = this;
    this.warned ??= new Map();
    if (Math.abs(tick - (this.warned.get(cause) ?? -Infinity)) < this.tickRate) return;
    this.warned.set(cause, tick);
    const said = withStop(cause);
    const ending = said.endsWith(".") ? `${said.slice(0, -1)}, so that` : `${said} That`;
    const message = `In ${quote(model.id)}, ${ending} was left undone.`;
    if (listeners.warnings.hasListener(id)) listeners.warnings.emit({ id, tick, machine: model.id, message });
    else console.warn(message);
  }

  /** Takes those of `fields` that the trigger declares. `receipt` identifies the firing to `Driver.onTake`. */
  fire(id: number, trigger: Trigger, fields?: FieldValues, receipt = 0, from = NO_STATE): void {
    if (!trigger.fields) return this.mark(id, trigger);
    // A frozen instance would never take it.
    if (this.status[id] !== Status.Live) return;
    const refusal = takeFields(trigger, fields, this.firings);
    if (refusal) return this.warn(id, refusal);
    this.enqueue(id, trigger, receipt, from);
  }

  /** Queues the firing with data that `firings.begin` began. */
  enqueue(id: number, trigger: Trigger, receipt = 0, from = NO_STATE): void {
    this.dueBy(id, this.tick + 1);
    this.firings.add(id, trigger, this.tick, from, receipt);
  }

  private mark(id: number, trigger: Trigger): void {
    const at = id * this.rowWords + trigger.slot;
    // The earlier firing is kept, because the running step may not have reached this instance yet.
    if (this.words[at] !== this.tick) this.words[at + 1] = this.words[at];
    this.words[at] = this.tick;
    this.dueBy(id, this.tick + 1);
  }

  /** Makes the instance due now. If a step is running and has not reached it yet, that step includes it. */
  wake(id: number): void {
    this.dueAt[id] = 0;
    if (id > this.highestWoken) this.highestWoken = id;
  }

  /**
   * Reads both ends of the instance's row, its status and its due tick, to bring them into the cache. Returns any
   * number.
   */
  prefetch(id: number): number {
    const { words, rowWords } = this;
    return (words[id * rowWords] ^ words[(id + 1) * rowWords - 1] ^ this.status[id] ^ this.dueAt[id]) & 0xff;
  }

  dueBy(id: number, tick: number): void {
    if (tick < this.dueAt[id]) this.dueAt[id] = tick;
  }

  ticks(seconds: number): number {
    return toTicks(seconds, this.tickRate);
  }

  /** The next hash in the instance's own stream. */
  draw(id: number): number {
    const position = this.words[id * this.rowWords + this.model.drawsSlot]++;
    return this.keys ? this.keys.draws.encrypt(id, position) : mix(mix(this.seed, id), position);
  }

  /** The hash for one timer of an instance, which is the same each time that it is asked for. */
  drawForTimer(id: number, salt: number, enteredAt: number): number {
    if (this.keys) return this.keys.timers.encrypt(mix(salt, id), enteredAt);
    return mix(mix(~this.seed, id) ^ salt, enteredAt);
  }

  isActive(id: number, state: State): boolean {
    return this.link(id * this.rowWords, state.slot) === state.index;
  }

  enteredAt(id: number, state: State): number {
    return this.words[id * this.rowWords + state.enteredSlot];
  }

  link(row: number, slot: number): number {
    return readBits(this.words, row, slot, this.linkMask);
  }

  setLink(row: number, slot: number, index: number): void {
    writeBits(this.words, row, slot, this.linkMask, index);
  }

  /** The bit offset of one entry of a state's stack, whose top is at depth 0. */
  stackSlot(state: State, depth: number): number {
    return state.stackSlot + depth * this.model.linkBits;
  }

  clearStack(row: number, state: State): void {
    const first = row + state.stackSlot / WORD_BITS;
    const end = first + (STACK_DEPTH * this.model.linkBits) / WORD_BITS;
    for (let word = first; word < end; word++) this.words[word] = 0;
  }

  /** The state whose index is stored at `slot`. Index 0, which is the machine itself, means none. */
  linked(id: number, slot: number): State | undefined {
    const index = slot < 0 ? 0 : this.link(id * this.rowWords, slot);
    return index === 0 ? undefined : this.model.states[index];
  }

  /** The active states in document order, the machine first. */
  active(id: number, leavesOnly = false): State[] {
    const { states, laneSlots } = this.model;
    const active: State[] = [];
    for (let lane = 0; lane < laneSlots.length; lane++) {
      const state = states[this.link(id * this.rowWords, laneSlots[lane])];
      if (state.lane === lane && (!leavesOnly || state.isLeaf)) active.push(state);
    }
    return active;
  }

  leaves(id: number): State[] {
    return this.active(id, true);
  }
}
