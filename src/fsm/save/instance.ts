import type { Model, Variable } from "../define/model.js";
import { quote } from "../define/problems.js";
import { maskOf, readBits } from "../store/bits.js";
import type { Firing } from "../store/firings.js";
import { fieldsOf } from "../store/objects.js";
import { Status, type Store, UNFIRED } from "../store/store.js";
import { type Datum, describeType, isNumeric } from "../values/types.js";
import { mixText } from "./hash.js";
import { WordReader, WordWriter } from "./words.js";

/*
 * One instance as 32-bit words: the fingerprint of its definition, the clock, the seed, flags, its row and the tuning.
 * Then, only in a machine that has them, its text, lists and maps, its waiting firings and the fields of its behaviours.
 */

const FROZEN = 1;
const HAS_SEED = 2;

const fingerprints = new WeakMap<Model, number>();

/** A hash that differs between definitions whose rows are laid out differently. */
function fingerprintOf(model: Model): number {
  if (!fingerprints.has(model)) {
    const { states, params, tuning, plainTriggers, dataTriggers, cooldowns } = model;
    const lists = [states, params.values(), tuning.values(), plainTriggers, dataTriggers, cooldowns];
    const names = lists.map((list) => Array.from<{ name: string }, string>(list, ({ name }) => name));
    const places = [states.map(({ lane }) => lane), Array.from(params.values(), ({ flag }) => flag)];
    const types = [...model.dataParams, ...model.dataTuning].map(({ name, type }) => `${name} ${describeType(type)}`);
    fingerprints.set(model, mixText(model.rowWords, JSON.stringify([names, places, ...types])));
  }
  return fingerprints.get(model)!;
}

function hasObjects({ states }: Model): boolean {
  return states.some(({ behaviourClass }) => behaviourClass);
}

/** The tuning values and params that are text, lists or maps. */
export function dataVariablesOf({ dataTuning, dataParams }: Model): Variable[] {
  return [...dataTuning, ...dataParams];
}

/** Without `hasData`, the values of `dataVariablesOf` are left out, for the caller to carry in a cheaper way. */
export function saveInstance(store: Store, id: number, hasData = true): Int32Array {
  const { model, rowWords } = store;
  // The seed of a larger population would give away the draws of the others.
  const hasSeed = store.size === 1;
  const flags = (store.status[id] === Status.Frozen ? FROZEN : 0) | (hasSeed ? HAS_SEED : 0);
  const out = new WordWriter();
  out.words([fingerprintOf(model), store.tick, hasSeed ? store.seed : 0, flags]);
  out.words(store.words.subarray(id * rowWords, (id + 1) * rowWords));
  for (const variable of model.tuning.values()) if (isNumeric(variable.type)) out.datum(store.datumOf(id, variable));
  if (hasData) for (const variable of dataVariablesOf(model)) out.datum(store.datumOf(id, variable));
  if (model.dataTriggers.length > 0) {
    const firings = store.firings.list(id);
    out.words([firings.length]);
    for (const { trigger, tick, from, values } of firings) {
      out.words([trigger.slot, tick, from]);
      for (const value of values) out.datum(value);
    }
  }
  if (hasObjects(model)) {
    const objects = store.active(id).filter(({ behaviourClass }) => behaviourClass);
    out.value(objects.map((state) => fieldsOf(store.objects.of(id, state))));
  }
  return out.finish();
}

/** Parses a saved instance in full before anything is written, so that one which does not fit changes nothing. */
function read(model: Model, saved: ArrayLike<number>, data: readonly Datum[] | undefined) {
  const from = new WordReader(saved);
  const [fingerprint, tick, seed, flags] = from.words(4);
  if (fingerprint !== fingerprintOf(model)) throw new Error("It was saved from another definition.");
  const row = from.words(model.rowWords);
  if (!model.laneSlots.every((slot) => model.states[readBits(row, 0, slot, maskOf(model.linkBits))]))
    throw new Error("It is damaged.");
  const values = new Map<Variable, Datum>();
  for (const variable of model.tuning.values()) if (isNumeric(variable.type)) values.set(variable, from.number());
  dataVariablesOf(model).forEach((variable, i) => values.set(variable, data ? data[i] : from.datum(variable.type)));
  const firings: Firing[] = [];
  for (let left = model.dataTriggers.length > 0 ? from.words(1)[0] : 0; left > 0; left--) {
    const [index, firedAt, source] = from.words(3);
    const trigger = model.dataTriggers[index];
    if (!trigger) throw new Error("It is damaged.");
    const fields = Array.from(trigger.fields!.values(), ({ type }) => from.datum(type));
    firings.push({ trigger, tick: firedAt, from: source, values: fields });
  }
  const objects = (hasObjects(model) ? from.value() : []) as object[];
  from.finish();
  return { tick, seed, flags, row, values, firings, objects };
}

/** `data` is given with words that were saved without it. */
export function loadInstance(store: Store, id: number, words: ArrayLike<number>, data?: readonly Datum[]): void {
  const { model } = store;
  let saved: ReturnType<typeof read>;
  try {
    saved = read(model, words, data);
  } catch (error) {
    throw new Error(`This is not a saved instance of ${quote(model.id)}. ${(error as Error).message}`, {
      cause: error,
    });
  }
  if (store.size === 1) {
    store.tick = saved.tick;
    if (saved.flags & HAS_SEED) store.seed = saved.seed;
    for (const variable of model.tuning.values()) store.tune(variable, saved.values.get(variable)!);
  }

  for (const state of store.active(id)) if (state.behaviourClass) store.objects.release(id, state);
  const row = id * store.rowWords;
  store.words.set(saved.row, row);
  for (const param of model.dataParams) store.put(id, param, saved.values.get(param)!);
  // Shifts the saved ticks to this population's clock, so that timers keep their remaining time.
  const later = store.tick - saved.tick;
  const ticks = [
    ...model.plainTriggers.flatMap(({ slot }) => [slot, slot + 1]),
    ...model.cooldowns.map(({ slot }) => slot),
  ];
  for (const slot of ticks) if (store.words[row + slot] !== UNFIRED) store.words[row + slot] += later;
  for (const state of store.active(id)) {
    store.words[row + state.enteredSlot] += later;
    if (!state.behaviourClass) continue;
    store.objects.acquire(id, state);
    Object.assign(store.objects.of(id, state), saved.objects.shift());
  }
  store.firings.drop(id);
  for (const firing of saved.firings) store.firings.put(id, { ...firing, tick: firing.tick + later });

  store.status[id] = saved.flags & FROZEN ? Status.Frozen : Status.Live;
  store.dueAt[id] = 0;
  if (model.hasPhysics) store.mayHavePhysics[id] = 1;
  if (model.hasTasks) store.noteTaskChange(id);
}
