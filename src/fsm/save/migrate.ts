import type { Raw } from "../define/grammar.js";
import { type Model, STACK_DEPTH, type State } from "../define/model.js";
import { NO_STATE } from "../run/firings.js";
import { arrive } from "../run/move.js";
import { fieldsOf } from "../run/objects.js";
import type { Run } from "../run/run.js";
import { Status, Store } from "../run/store.js";

/** A store for a changed definition, holding by name what it can of each instance. No state is entered yet. */
export function migrateValues(old: Store, model: Model): Store {
  const store = new Store(model, old.tickRate, old.seed, old.listeners);
  store.reserve(old.dueAt.length);
  store.tick = old.tick;
  store.moves = old.moves;
  for (const variable of model.tuning.values()) {
    // A live edit stands unless the definition now says something else.
    const before = old.model.tuning.get(variable.name);
    const unchanged = before?.initial === variable.initial && before.boolean === variable.boolean;
    if (unchanged) store.tune(variable, old.shared[~before.operand]);
  }

  const copies: [to: number, from: number, words: number][] = [[model.drawsSlot, old.model.drawsSlot, 1]];
  for (const { name, operand, boolean } of model.params.values()) {
    const before = old.model.params.get(name);
    if (before?.boolean === boolean) copies.push([operand * 2, before.operand * 2, 2]);
  }
  for (const { name, slot } of model.plainTriggers) {
    const before = old.model.triggers.get(name);
    if (before && !before.fields) copies.push([slot, before.slot, 2]);
  }
  const cooldownSlots = new Map(old.model.cooldowns.map(({ name, slot }) => [name, slot]));
  for (const { name, slot } of model.cooldowns)
    if (cooldownSlots.has(name)) copies.push([slot, cooldownSlots.get(name)!, 1]);
  for (let id = 0; id < old.end; id++) {
    if (old.status[id] === Status.Free) continue;
    store.claim(id, old.owners[id]);
    for (const [to, from, count] of copies) {
      for (let i = 0; i < count; i++)
        store.words[id * store.rowWords + to + i] = old.words[id * old.rowWords + from + i];
    }
    migrateFirings(old, store, id);
    if (old.model.hasTasks) store.noteTaskChange(id);
  }
  return store;
}

/** Keeps the waiting firings of triggers that still have data, with the fields that are still of their type. */
function migrateFirings(old: Store, store: Store, id: number): void {
  const { triggers, statesByName } = store.model;
  for (const { trigger: before, tick, from, receipt, values } of old.firings.list(id)) {
    const trigger = triggers.get(before.name);
    const source = from === NO_STATE ? NO_STATE : statesByName.get(old.model.states[from].name)?.index;
    if (!trigger?.fields || source === undefined) continue;
    const oldKeys = [...before.fields!.keys()];
    const kept = [...trigger.fields].map(([key, { boolean, initial }]) =>
      before.fields!.get(key)?.boolean === boolean ? values[oldKeys.indexOf(key)] : initial,
    );
    store.firings.put(id, { trigger, tick, from: source, values: kept }, receipt);
  }
}

/** Resumes the states that still exist, silently and with their clocks, and enters whatever else must be active. */
export function migrateStates(old: Store, run: Run): void {
  const { store, id, row } = run;
  const counterpart = (state: State) => (state.parent ? old.model.statesByName.get(state.name) : old.model.states[0]);
  const wasActive = (state: State) => {
    const before = counterpart(state);
    return before !== undefined && old.isActive(id, before);
  };
  const holdsActive = (state: State): boolean => wasActive(state) || state.children.some(holdsActive);
  /** Copies remembered children, from slots of the old row, dropping those that `parent` no longer has. */
  const copyChildren = (parent: State, to: number, from: number, count: number) => {
    for (let i = 0, kept = 0; to >= 0 && from >= 0 && i < count; i++) {
      const name = old.linked(id, from + i)?.name;
      const child = parent.children.find((inner) => inner.name === name);
      if (child) store.links[row * 2 + to + kept++] = child.index;
    }
  };

  const resume = (state: State): void => {
    const before = counterpart(state);
    if (before && old.isActive(id, before)) {
      store.occupy(id, state, old.enteredAt(id, before));
      if (state.behaviourClass && state.behaviourClass === before.behaviourClass) {
        Object.assign(store.objects.of(id, state) as Raw, fieldsOf(old.objects.of(id, before)));
      }
      copyChildren(state, state.previousSlot, before.previousSlot, 1);
      copyChildren(state, state.stackSlot, before.stackSlot, STACK_DEPTH);
    } else arrive(state, run);
    if (state.initial) resume(state.children.find(holdsActive) ?? state.initial);
    else state.children.forEach(resume);
  };

  for (const state of store.model.states)
    copyChildren(state, state.historySlot, counterpart(state)?.historySlot ?? -1, 1);
  resume(store.model.states[0]);
  run.settle();
}
