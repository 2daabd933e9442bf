import { ownRegionName, type Raw } from "../define/grammar.js";
import { type Model, NO_COLUMN, STACK_DEPTH, type State, type Variable } from "../define/model.js";
import { maskOf, readBits } from "../store/bits.js";
import { NO_STATE } from "../store/firings.js";
import { arrive } from "../run/move.js";
import type { Run } from "../run/run.js";
import { Status, type Store, UNFIRED } from "../store/store.js";
import { isEqual } from "../values/data-map.js";
import { carriedOver } from "../values/plain.js";
import type { Datum } from "../values/types.js";
import { inBits, type Legend, type NamedFiring, type StateLegend, type Table } from "./table.js";

type Copy = [to: number, from: number];

/** Where a machine's outermost states and its own lists were and are: in the machine, or with parts in a region. */
interface Outermost {
  old: StateLegend;
  now: State;
}

/** Copies a table into an empty store by name, for a reload or a restore. All values are copied before any state. */
export class Migration {
  private readonly legend: Required<Legend>;
  /** The params that the new definition still has, with the same type. */
  private readonly params: { param: Variable; old: Legend["params"][number] }[];
  /** The same for text, lists and maps. */
  private readonly data: { param: Variable; usual: Datum | undefined; others: Map<number, unknown> }[];
  private readonly tickCopies: Copy[];
  private readonly bytes: DataView;
  /** For each new state, the index of the old state of the same name, or -1. */
  private readonly oldIndexes: number[];
  /** For each old state, the new state of the same name. */
  private readonly newStates: (State | undefined)[];
  private readonly outermost: Outermost;
  private readonly withHistory: State[];
  private readonly fields = new Map<string, Raw>();

  constructor(
    legend: Legend,
    private readonly table: Table,
    private readonly store: Store,
  ) {
    const { model } = store;
    this.legend = inBits(legend);
    this.bytes = new DataView(table.rows.buffer, table.rows.byteOffset, table.rows.byteLength);
    this.params = legend.params.flatMap((old) => {
      const param = model.params.get(old.name);
      return param?.boolean === old.boolean && param.column === NO_COLUMN ? { param, old } : [];
    });
    this.data = (table.data ?? []).flatMap(({ name, usual, others }) => {
      const param = model.params.get(name);
      if (!param || param.column === NO_COLUMN) return [];
      const carried = carriedOver(param, usual);
      // Sharing the initial value keeps it out of the next save.
      const isInitial = carried !== undefined && isEqual(carried, param.initial);
      return { param, usual: isInitial ? param.initial : carried, others: new Map(others) };
    });
    this.outermost = outermostOf(this.legend, model);
    this.tickCopies = ticksToCopy(legend, model, this.outermost);
    const indexes = new Map(legend.states.map(({ name }, index) => [name, index]));
    this.oldIndexes = model.states.map(({ name, parent }) => (parent ? indexes.get(name) || -1 : 0));
    if (this.outermost.old === this.legend.states[0]) this.oldIndexes[this.outermost.now.index] = 0;
    this.newStates = legend.states.map(({ name }, index) => (index > 0 ? model.statesByName.get(name) : undefined));
    this.withHistory = model.states.filter(({ historySlot }) => historySlot >= 0);
    for (const [id, state, fields] of table.fields) this.fields.set(`${id} ${state}`, fields);

    store.reserve(table.status.length);
    store.end = table.status.length;
    store.tick = table.tick;
    store.seed = table.seed;
    for (const { name, boolean, initial, value } of table.tuning) {
      // A value tuned at run time is kept, unless the definition's own value has changed.
      const variable = model.tuning.get(name);
      if (variable?.boolean !== boolean) continue;
      const [before, now] = [initial, value].map((one) => carriedOver(variable, boolean ? one !== 0 : one));
      if (before !== undefined && now !== undefined && isEqual(before, variable.initial)) store.tune(variable, now);
    }
    for (const [id, waiting] of table.firings) for (const firing of waiting) this.takeFiring(id, firing);
  }

  /** Gives an instance its row, with no state entered. Does nothing for an id that was free. */
  takeValues(id: number, owner?: unknown): void {
    const { store, table, legend, tickCopies } = this;
    if (table.status[id] === Status.Free) return;
    store.allocate(id, owner);
    const [row, oldRow] = [id * store.rowWords, id * legend.rowWords];
    store.words[row + store.model.drawsSlot] = table.rows[oldRow + legend.draws];
    for (const { param, old } of this.params) {
      const value =
        "bit" in old ? readBits(table.rows, oldRow, old.bit, 1) : this.bytes.getFloat64((oldRow + old.at) * 4, true);
      store.put(id, param, value);
    }
    for (const { param, usual, others } of this.data)
      store.put(id, param, (others.has(id) ? carriedOver(param, others.get(id)) : usual) ?? param.initial);
    for (let i = 0; i < tickCopies.length; i++) {
      const tick = table.rows[oldRow + tickCopies[i][1]];
      store.words[row + tickCopies[i][0]] = tick === legend.unfired ? UNFIRED : tick;
    }
    // A trigger that has gained data keeps the firing that no step has seen yet.
    for (const { name, at } of legend.triggers) {
      if (table.rows[oldRow + at[0]] === table.tick && table.status[id] === Status.Live)
        this.takeFiring(id, { trigger: name, tick: table.tick, fields: {} });
    }
  }

  /**
   * Resumes the states that still exist, with their timers and without their `enter`, and enters any others that must
   * be active.
   */
  takeStates(run: Run): void {
    for (const state of this.withHistory) {
      this.copyChildren(run, state, state.historySlot, this.oldLevel(state)?.history ?? -1, 1);
    }
    this.resume(run, this.store.model.states[0]);
    run.settle();
  }

  private resume(run: Run, state: State): void {
    const { store, legend } = this;
    const { id } = run;
    if (this.wasActive(id, state)) {
      const old = this.oldState(state)!;
      store.markActive(id, state, this.table.rows[id * legend.rowWords + old.enteredAt]);
      if (state.behaviourClass && state.behaviourName === old.behaviour) this.takeFields(id, state, old);
      const { previous, stack } = this.oldLevel(state)!;
      this.copyChildren(run, state, state.previousSlot, previous, 1);
      this.copyChildren(run, state, state.stackSlot, stack, Math.min(STACK_DEPTH, legend.stackDepth));
    } else arrive(state, run);
    if (state.initial) this.resume(run, state.children.find((child) => this.heldActive(id, child)) ?? state.initial);
    else for (const region of state.children) this.resume(run, region);
  }

  /** Copies a behaviour's fields, except those that have since become methods. */
  private takeFields(id: number, state: State, old: StateLegend): void {
    const object = this.store.objects.of(id, state) as Raw;
    for (const [key, value] of Object.entries(this.fields.get(`${id} ${old.name}`) ?? {})) {
      if (typeof object[key] !== "function") object[key] = value;
    }
  }

  private oldState({ index }: State): StateLegend | undefined {
    return this.legend.states[this.oldIndexes[index]];
  }

  /** The old state whose children are now this one's. */
  private oldLevel(state: State): StateLegend | undefined {
    return state === this.outermost.now ? this.outermost.old : this.oldState(state);
  }

  private wasActive(id: number, { index }: State): boolean {
    const old = this.oldIndexes[index];
    return old >= 0 && this.oldLink(id, this.legend.states[old].at) === old;
  }

  private oldLink(id: number, at: number): number {
    return readBits(this.table.rows, id * this.legend.rowWords, at, maskOf(this.legend.linkBits));
  }

  /** Whether it was active, or a state that is now inside it was. */
  private heldActive(id: number, { index, end }: State): boolean {
    for (let inner = index; inner < end; inner++) if (this.wasActive(id, this.store.model.states[inner])) return true;
    return false;
  }

  /** Copies remembered children, dropping those that `parent` no longer has. */
  private copyChildren({ id, row }: Run, parent: State, to: number, from: number, count: number): void {
    if (to < 0 || from < 0) return;
    let kept = 0;
    for (let i = 0; i < count; i++) {
      const child = this.newStates[this.oldLink(id, from + i * this.legend.linkBits)];
      if (child?.parent === parent) this.store.setLink(row, to + kept++ * this.store.model.linkBits, child.index);
    }
  }

  /** Queues a saved firing if its trigger still has data, with the fields whose type is unchanged. */
  private takeFiring(id: number, { trigger: name, tick, from, fields, receipt }: NamedFiring): void {
    const { triggers, statesByName } = this.store.model;
    const trigger = triggers.get(name);
    const source = from === undefined ? NO_STATE : statesByName.get(from)?.index;
    if (!trigger?.fields || source === undefined) return;
    const values = [...trigger.fields].map(([key, field]) => carriedOver(field, fields[key]) ?? field.initial);
    this.store.firings.put(id, { trigger, tick, from: source, values }, receipt);
  }
}

function outermostOf({ states }: Legend, model: Model): Outermost {
  const of = <T extends { name: string }>([root, first]: T[]) =>
    first?.name === ownRegionName(root.name) ? first : root;
  return { old: of(states), now: of(model.states) };
}

function ticksToCopy(legend: Legend, model: Model, { old, now }: Outermost): Copy[] {
  const copies: Copy[] = [];
  for (const { name, at } of legend.triggers) {
    const trigger = model.triggers.get(name);
    if (trigger && !trigger.fields) copies.push([trigger.slot, at[0]], [trigger.slot + 1, at[1]]);
  }
  const cooldowns = new Map(model.cooldowns.map(({ name, slot }) => [name, slot]));
  // A cooldown's name is a JSON list that begins with its state.
  const [oldStart, newStart] = [old, now].map(({ name }) => `[${JSON.stringify(name)},`);
  for (const { name, at } of legend.cooldowns) {
    const slot = cooldowns.get(name.startsWith(oldStart) ? newStart + name.slice(oldStart.length) : name);
    if (slot !== undefined) copies.push([slot, at]);
  }
  return copies;
}
