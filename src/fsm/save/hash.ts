import { STACK_DEPTH, type Variable } from "../define/model.js";
import { fieldsOf } from "../store/objects.js";
import type { Population } from "../run/population.js";
import { DataMap } from "../values/data-map.js";
import type { Datum, Element } from "../values/types.js";
import { mix } from "../store/random.js";

/* Recordings store these hashes, so they follow the order of the definition and not the layout of a row. */

const number = new Float64Array(1);
const numberWords = new Int32Array(number.buffer);

export function mixNumber(hash: number, value: number): number {
  // Engines differ in the bits of NaN.
  if (Number.isNaN(value)) return mix(hash, -1);
  number[0] = value;
  return mix(mix(hash, numberWords[0]), numberWords[1]);
}

export function mixText(start: number, text: string): number {
  let hash = mix(start, text.length);
  for (let i = 0; i < text.length; i++) hash = mix(hash, text.charCodeAt(i));
  return hash;
}

function mixDatum(hash: number, datum: Datum): number {
  if (typeof datum === "number") return mixNumber(hash, datum);
  if (typeof datum === "string") return mixText(hash, datum);
  if (datum instanceof DataMap) return mixDatum(mixDatum(hash, datum.keys), datum.values);
  return (datum as Element[]).reduce(mixDatum, mix(hash, datum.length));
}

/** Hashes what all instances share. */
export function hashShared(start: number, population: Population): number {
  const { store } = population;
  let hash = mix(mix(start, store.tick), store.seed);
  for (const variable of store.model.tuning.values()) hash = mixDatum(hash, store.datumOf(0, variable));
  return hash;
}

/** Hashes everything that an instance's later steps depend on, apart from the params in `skipped`. */
export function hashInstance(start: number, population: Population, id: number, skipped: Set<Variable>): number {
  const { store } = population;
  const { model, words } = store;
  const row = id * store.rowWords;
  const link = (slot: number) => store.linked(id, slot)?.index ?? 0;
  let hash = mix(mix(mix(start, id), store.status[id]), words[row + model.drawsSlot]);
  for (const param of model.params.values()) {
    if (!skipped.has(param)) hash = mixDatum(hash, store.datumOf(id, param));
  }
  for (const { slot, bufferSeconds } of model.plainTriggers) {
    const oldestUsable = bufferSeconds === Infinity ? 0 : store.tick - store.ticks(bufferSeconds);
    for (const firedAt of [words[row + slot], words[row + slot + 1]]) {
      hash = mix(hash, firedAt >= oldestUsable ? firedAt : -1);
    }
  }
  for (const { slot } of model.cooldowns) hash = mix(hash, words[row + slot]);
  for (const { trigger, tick, from, values } of store.firings.list(id)) {
    hash = values.reduce(mixDatum, mix(mix(mix(hash, trigger.slot), tick), from));
  }
  for (const state of store.active(id)) {
    hash = mix(mix(mix(hash, state.index), store.enteredAt(id, state)), link(state.previousSlot));
    for (let i = 0; state.stackSlot >= 0 && i < STACK_DEPTH; i++) hash = mix(hash, link(store.stackSlot(state, i)));
    if (state.behaviourClass) hash = mixText(hash, JSON.stringify(fieldsOf(store.objects.of(id, state))));
  }
  for (const { historySlot } of model.states) if (historySlot >= 0) hash = mix(hash, link(historySlot));
  return hash;
}
