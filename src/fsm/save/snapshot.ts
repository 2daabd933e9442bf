import { isRaw, type Raw } from "../define/grammar.js";
import { STACK_DEPTH, type State, type Variable } from "../define/model.js";
import { lookUp, quote } from "../define/problems.js";
import { LAST_TICK, NEVER } from "../store/due.js";
import { checkFields } from "../store/fields.js";
import { NO_STATE } from "../store/firings.js";
import { fieldsOf } from "../store/objects.js";
import { MAX_INSTANCES, Status, Store, UNFIRED } from "../store/store.js";
import type { Value } from "../types.js";
import { carriedOver, toDatum } from "../values/plain.js";
import { isNumeric } from "../values/types.js";
import { namedFirings } from "./table.js";

const FORMAT = 1;

/** JSON has no infinity, so it is spelt out. */
type Saved = Value | { number: string };

/** Everything is kept by name, so a snapshot outlives a reordering of the definition. */
export interface InstanceSnapshot {
  id: number;
  params: Record<string, Saved>;
  /** The tick at which each active state was entered. */
  active: Record<string, number>;
  /** Each by the name of the parent. A stack has its top first. */
  previous: Record<string, string>;
  history: Record<string, string>;
  stacks: Record<string, string[]>;
  /** The ticks of each trigger's last firings, the latest first. */
  triggers: Record<string, number[]>;
  /** The fields of each active class behaviour, by state. */
  fields: Record<string, Record<string, Saved>>;
  /** Only for a machine with cooldowns: the tick in which each was last taken. */
  cooldowns?: Record<string, number>;
  /** Only for a machine whose triggers have data: those that wait, in order. `from` is the state whose task fired it. */
  firings?: { trigger: string; tick: number; fields: Record<string, Value>; from?: string }[];
  draws: number;
  faulted: boolean;
}

/** A whole population as JSON-ready data. Every later release can restore it. */
export interface Snapshot {
  /** The version of this format, which is 1. */
  format: number;
  /** The machine's id. */
  machine: string;
  /** The population's steps a second. It can be restored only at the same rate. */
  tickRate: number;
  /** The seed of its random draws. */
  seed: number;
  /** How many steps it had taken. */
  tick: number;
  /** The tuning values by name. */
  tuning: Record<string, Saved>;
  /** Each instance's params, states, triggers and timers, by name. */
  instances: InstanceSnapshot[];
}

function encode(value: unknown): Saved {
  if (typeof value === "number") return Number.isFinite(value) ? value : { number: String(value) };
  if (typeof value === "boolean" || typeof value === "string") return value;
  throw new TypeError(`A behaviour's field is ${quote(value)}; snapshots hold numbers, booleans and strings.`);
}

function encodeValue(store: Store, id: number, variable: Variable): Saved {
  const value = store.valueOf(id, variable);
  return typeof value === "number" ? encode(value) : value;
}

function decode(value: unknown): unknown {
  return isRaw(value) && typeof value.number === "string" ? Number(value.number) : value;
}

function byName<Item extends { name: string }, T>(items: Iterable<Item>, read: (item: Item) => T | undefined) {
  const entries = [...items].map((item) => [item.name, read(item)] as const);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as Record<string, T>;
}

export function save(store: Store): Snapshot {
  const { model, tickRate, seed, tick } = store;
  const instances: InstanceSnapshot[] = [];
  for (let id = 0; id < store.end; id++) if (store.status[id] !== Status.Free) instances.push(saveInstance(store, id));
  const tuning = byName(model.tuning.values(), (variable) => encodeValue(store, 0, variable));
  return { format: FORMAT, machine: model.id, tickRate, seed, tick, tuning, instances };
}

function saveInstance(store: Store, id: number): InstanceSnapshot {
  const { model, words } = store;
  const row = id * store.rowWords;
  const active = store.active(id);
  const firings = (slot: number) => [words[row + slot], words[row + slot + 1]].filter((tick) => tick !== UNFIRED);
  const stack = (state: State) =>
    Array.from(
      { length: state.stackSlot < 0 ? 0 : STACK_DEPTH },
      (_, depth) => store.linked(id, store.stackSlot(state, depth))?.name ?? [],
    ).flat();
  const orNone = <T>(list: T[]) => (list.length > 0 ? list : undefined);
  const fields = (state: State) =>
    Object.fromEntries(Object.entries(fieldsOf(store.objects.of(id, state))).map(([key, v]) => [key, encode(v)]));
  const saved: InstanceSnapshot = {
    id,
    params: byName(model.params.values(), (param) => encodeValue(store, id, param)),
    active: byName(active, (state) => store.enteredAt(id, state)),
    previous: byName(active, ({ previousSlot }) => store.linked(id, previousSlot)?.name),
    history: byName(model.states, ({ historySlot }) => store.linked(id, historySlot)?.name),
    stacks: byName(active, (state) => orNone(stack(state))),
    triggers: byName(model.plainTriggers, ({ slot }) => orNone(firings(slot))),
    fields: byName(active, (state) => state.behaviourClass && fields(state)),
    draws: words[row + model.drawsSlot],
    faulted: store.status[id] === Status.Frozen,
  };
  if (model.cooldowns.length > 0)
    saved.cooldowns = byName(model.cooldowns, ({ slot }) =>
      words[row + slot] === UNFIRED ? undefined : words[row + slot],
    );
  if (model.dataTriggers.length > 0) saved.firings = namedFirings(store, id);
  return saved;
}

/** Builds a new store, so that a snapshot which does not fit leaves the old one as it was. */
export function load(old: Store, snapshot: Snapshot, owner?: (id: number) => unknown): Store {
  const { model, tickRate } = old;
  let where = "";
  try {
    assert(isRaw(snapshot) && Array.isArray(snapshot.instances), "It is not a snapshot.");
    assert(snapshot.format === FORMAT, `It has format ${quote(snapshot.format)}; this release reads format ${FORMAT}.`);
    assert(snapshot.machine === model.id, `It is of the machine ${quote(snapshot.machine)}.`);
    assert(snapshot.tickRate === tickRate, `Its tick rate is ${quote(snapshot.tickRate)}, not ${tickRate}.`);
    const store = new Store(model, tickRate, whole(snapshot.seed, "seed", -NEVER - 1, NEVER), old.listeners);
    store.tick = whole(snapshot.tick, "tick", 0, LAST_TICK);
    for (const [variable, value] of readValues(snapshot.tuning, model.tuning, "tuning value", model.id)) {
      store.tune(variable, value);
    }
    for (const instance of snapshot.instances) {
      const id = whole(instance?.id, "id", 0, MAX_INSTANCES - 1);
      where = `Instance ${id}: `;
      assert(!store.status[id], "It is listed twice.");
      store.allocate(id, undefined);
      loadInstance(store, instance);
    }
    where = "";
    if (owner) for (const { id } of snapshot.instances) store.owners[id] = owner(id);
    return store;
  } catch (error) {
    const reason = `${where}${(error as Error).message}`;
    throw new Error(`The snapshot does not fit the machine ${quote(model.id)}. ${reason}`, { cause: error });
  }
}

function loadInstance(store: Store, saved: InstanceSnapshot): void {
  const { model } = store;
  const { id } = saved;
  const row = id * store.rowWords;
  const state = (name: string) => lookUp(model.statesByName, "state", name, model.id);
  const child = (parent: State, name: string) => {
    assert(parent.initial && state(name).parent === parent, `${quote(name)} is not a child of ${quote(parent.name)}.`);
    return state(name).index;
  };
  const pastTick = (tick: number, what: string) => whole(tick, `tick of ${what}`, -LAST_TICK, store.tick);
  const byState = <T>(record: Record<string, T>, what: string) =>
    entries(record, what).map(([name, value]) => [state(name), value] as const);

  for (const [param, value] of readValues(saved.params, model.params, "param", model.id)) store.put(id, param, value);
  const active = new Map(byState(saved.active, "active"));
  assert(active.has(model.states[0]), "The machine itself is not active.");
  for (const [one, enteredAt] of active) {
    const children = one.children.filter((inner) => active.has(inner)).length;
    const legal = (!one.parent || active.has(one.parent)) && children === (one.initial ? 1 : one.children.length);
    assert(legal, `The active states in and around ${quote(one.name)} cannot be active together.`);
    store.markActive(id, one, pastTick(enteredAt, "entry"));
  }

  const { words } = store;
  for (const [parent, name] of byState(saved.previous, "previous")) {
    assert(active.has(parent), `${quote(parent.name)} has a previous state but is not active.`);
    store.setLink(row, parent.previousSlot, child(parent, name));
  }
  for (const [parent, name] of byState(saved.history, "history")) {
    const index = child(parent, name);
    if (parent.historySlot >= 0) store.setLink(row, parent.historySlot, index);
  }
  for (const [parent, stack] of byState(saved.stacks, "stacks")) {
    const fits = active.has(parent) && parent.stackSlot >= 0 && Array.isArray(stack) && stack.length <= STACK_DEPTH;
    assert(fits, `${quote(parent.name)} cannot have the stack ${quote(stack)}.`);
    stack.forEach((name, depth) => store.setLink(row, store.stackSlot(parent, depth), child(parent, name)));
  }
  for (const [name, ticks] of entries(saved.triggers, "triggers")) {
    const { slot, fields } = lookUp(model.triggers, "trigger", name, model.id);
    assert(!fields && Array.isArray(ticks) && ticks.length <= 2, `The trigger ${quote(name)} has ${quote(ticks)}.`);
    ticks.forEach((tick, i) => (words[row + slot + i] = pastTick(tick, "firing")));
  }
  const cooldowns = new Map(model.cooldowns.map((cooldown) => [cooldown.name, cooldown]));
  for (const [name, tick] of entries(saved.cooldowns ?? {}, "cooldowns")) {
    words[row + lookUp(cooldowns, "cooldown", name, model.id).slot] = pastTick(tick, "cooldown");
  }
  for (const { trigger: name, tick, fields, from } of saved.firings ?? []) {
    const trigger = lookUp(model.triggers, "trigger", name, model.id);
    assert(trigger.fields, `The trigger ${quote(name)} has no data.`);
    checkFields(trigger, fields);
    store.firings.put(id, {
      trigger,
      tick: pastTick(tick, "firing"),
      from: from === undefined ? NO_STATE : state(from).index,
      values: [...trigger.fields!].map(([key, field]) => carriedOver(field, fields[key]) ?? field.initial),
    });
  }
  for (const [one, fields] of byState(saved.fields, "fields")) {
    assert(active.has(one) && one.behaviourClass, `${quote(one.name)} has fields but no active class behaviour.`);
    loadFields(store.objects.of(id, one) as Raw, fields);
  }
  words[row + model.drawsSlot] = whole(saved.draws, "count of draws", -NEVER - 1, NEVER);
  if (saved.faulted) store.status[id] = Status.Frozen;
}

function loadFields(object: Raw, fields: Record<string, Saved>): void {
  for (const [key, saved] of entries(fields, "fields")) {
    const value = decode(saved);
    const fits = typeof value !== "object" && (!(key in object) || typeof object[key] === typeof value);
    assert(fits, `The field ${quote(key)} cannot be ${quote(value)}.`);
    object[key] = value;
  }
}

function readValues(saved: Record<string, Saved>, variables: Map<string, Variable>, what: string, machine: string) {
  const values = entries(saved, what).map(([name, value]) => {
    const variable = lookUp(variables, what, name, machine);
    // A reload may have left a list or a map past its limit.
    const datum = isNumeric(variable.type) ? undefined : carriedOver(variable, value);
    return [variable, datum ?? toDatum(variable, isNumeric(variable.type) ? decode(value) : value)] as const;
  });
  for (const name of variables.keys()) assert(Object.hasOwn(saved, name), `The ${what} ${quote(name)} is missing.`);
  return values;
}

function entries<T>(record: Record<string, T>, what: string): [string, T][] {
  assert(isRaw(record), `Its ${what} is ${quote(record)}.`);
  return Object.entries(record);
}

function whole(value: number, what: string, min: number, max: number): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  throw new Error(`The ${what} is ${quote(value)}, not a whole number from ${min} to ${max}.`);
}

function assert(holds: unknown, reason: string): void {
  if (!holds) throw new Error(reason);
}
