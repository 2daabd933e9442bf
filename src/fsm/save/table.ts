import { initialOf, type Model, NO_COLUMN, NO_FLAG, STACK_DEPTH, type State, type Variable } from "../define/model.js";
import { WORD_BITS } from "../store/bits.js";
import { NO_STATE } from "../store/firings.js";
import { fieldsOf } from "../store/objects.js";
import { Status, type Store, UNFIRED } from "../store/store.js";
import type { Value } from "../types.js";
import { toPlain } from "../values/plain.js";

/*
 * A whole population as data: its rows as they are, and a legend that says by name what is where in them. A reader goes
 * by the legend alone, so it may have another definition, or lay its own rows out in another way.
 */

/** Says where each thing is in a row. Offsets count 32-bit words, except where a comment here says otherwise. */
export interface Legend {
  rowWords: number;
  /**
   * The bits in the index of a state. If present, the offsets of states and links count bits, from the lowest of each
   * word. Older stored files lack it: there a state takes a word, and links take and count half words.
   */
  linkBits?: number;
  /** The position in the instance's random stream. */
  draws: number;
  /**
   * Each is a float64 at `at`, where a boolean is 0 or 1, or else one bit. Fields such as `hit.damage` and inputs such as
   * `team(red)` are among them. Text, lists and maps are in the table's `data` instead.
   */
  params: ({ name: string; boolean: boolean } & ({ at: number } | { bit: number }))[];
  /** The ticks of the last two firings, the latest first. */
  triggers: { name: string; at: [number, number] }[];
  /** The tick at which each was last taken, under the name that a snapshot gives it. */
  cooldowns: { name: string; at: number }[];
  /** What a trigger or a cooldown holds in place of a tick when there has been none. */
  unfired: number;
  /** The machine is first. A state is active in a row that has its index in this list at `at`. */
  states: StateLegend[];
  stackDepth: number;
}

export interface StateLegend {
  name: string;
  at: number;
  /** The name of its behaviour, if that is a class. */
  behaviour?: string;
  /** States may share this offset, `previous` and `stack`, so they are valid only while this state is active. */
  enteredAt: number;
  /**
   * Offsets of links, which are unsigned and hold the index of a child or 0. An offset is -1 where there is no link.
   */
  previous: number;
  history: number;
  /** The first of `stackDepth` links, which is the top. */
  stack: number;
}

export interface NamedFiring {
  trigger: string;
  tick: number;
  fields: Record<string, Value>;
  /** The state whose task it is the result of. */
  from?: string;
  /** Set only in a reload. It is not stored, since the client that waits for the answer is gone by then. */
  receipt?: number;
}

export interface Table {
  /** The population's clock. Every tick in the rows and firings is relative to it. */
  tick: number;
  seed: number;
  /** A boolean is 0 or 1. */
  tuning: { name: string; boolean: boolean; initial: Value; value: Value }[];
  /** Each param that is text, a list or a map, with the values of the instances that do not have the `usual` one. */
  data?: { name: string; usual: Value; others: [id: number, value: Value][] }[];
  rows: Int32Array;
  /** By id: 0 for none, 1 for live and 2 for frozen. */
  status: Uint8Array;
  firings: [id: number, waiting: NamedFiring[]][];
  /** The fields of active class behaviours. */
  fields: [id: number, state: string, fields: Record<string, unknown>][];
}

export function legendOf(model: Model): Legend {
  return {
    rowWords: model.rowWords,
    linkBits: model.linkBits,
    draws: model.drawsSlot,
    params: [...model.params.values()]
      .filter(({ column }) => column === NO_COLUMN)
      .map(({ name, boolean, operand, flag }) =>
        flag === NO_FLAG ? { name, boolean, at: operand * 2 } : { name, boolean, bit: model.flagsSlot + flag },
      ),
    triggers: model.plainTriggers.map(({ name, slot }) => ({ name, at: [slot, slot + 1] })),
    cooldowns: model.cooldowns.map(({ name, slot }) => ({ name, at: slot })),
    unfired: UNFIRED,
    states: model.states.map(({ name, slot, enteredSlot, behaviourName, previousSlot, historySlot, stackSlot }) => ({
      name,
      at: slot,
      behaviour: behaviourName,
      enteredAt: enteredSlot,
      previous: previousSlot,
      history: historySlot,
      stack: stackSlot,
    })),
    stackDepth: STACK_DEPTH,
  };
}

/** The same legend, with the offsets of states and links in bits. */
export function inBits(legend: Legend): Required<Legend> {
  if (legend.linkBits !== undefined) return { ...legend, linkBits: legend.linkBits };
  const linkBits = WORD_BITS / 2;
  const link = (at: number) => (at < 0 ? at : at * linkBits);
  const states = legend.states.map((state) => ({
    ...state,
    at: state.at * WORD_BITS,
    previous: link(state.previous),
    history: link(state.history),
    stack: link(state.stack),
  }));
  return { ...legend, linkBits, states };
}

/** The result shares the store's arrays, so it is valid only until the store changes. */
export function tableOf(store: Store): Table {
  const { model, tick, seed, end, status } = store;
  const table: Table = {
    tick,
    seed,
    tuning: Array.from(model.tuning.values(), (variable) => {
      const { name, boolean, initial } = variable;
      if (boolean) return { name, boolean, initial: initial as number, value: store.read(0, variable) };
      return { name, boolean, initial: initialOf(variable), value: store.valueOf(0, variable) };
    }),
    rows: store.words.subarray(0, end * store.rowWords),
    status: status.subarray(0, end),
    firings: [],
    fields: [],
  };
  if (model.dataParams.length > 0) table.data = model.dataParams.map((param) => columnOf(store, param));
  if (model.dataTriggers.length > 0) {
    for (let id = 0; id < end; id++) if (store.firings.has(id)) table.firings.push([id, namedFirings(store, id)]);
  }
  for (const state of model.states.filter(({ behaviourClass }) => behaviourClass)) {
    for (let id = 0; id < end; id++) {
      if (status[id] !== Status.Free && store.isActive(id, state))
        table.fields.push([id, state.name, fieldsOf(store.objects.of(id, state))]);
    }
  }
  return table;
}

function columnOf(store: Store, param: Variable): NonNullable<Table["data"]>[number] {
  const others: [number, Value][] = [];
  for (let id = 0; id < store.end; id++) {
    if (store.datumOf(id, param) !== param.initial) others.push([id, store.valueOf(id, param)]);
  }
  return { name: param.name, usual: initialOf(param), others };
}

export function namedFirings({ firings, model }: Store, id: number): NamedFiring[] {
  return firings.list(id).map(({ trigger, tick, from, values }) => {
    const fields = [...trigger.fields!].map(([key, { type }], i) => [key, toPlain(type, values[i])]);
    const firing: NamedFiring = { trigger: trigger.name, tick, fields: Object.fromEntries(fields) };
    if (from !== NO_STATE) firing.from = model.states[from].name;
    return firing;
  });
}

/**
 * `tableOf` for a reload: firings keep their receipts, and behaviours keep their fields only if the class is the same.
 */
export function tableForReload(store: Store, next: Model): Table {
  const table = tableOf(store);
  for (const [id, waiting] of table.firings) {
    store.firings.list(id).forEach(({ receipt }, index) => (waiting[index].receipt = receipt));
  }
  const isSameClass = ({ name, parent, behaviourClass }: State) =>
    (parent ? next.statesByName.get(name) : next.states[0])?.behaviourClass === behaviourClass;
  const kept = new Set(store.model.states.filter(isSameClass).map(({ name }) => name));
  return { ...table, fields: table.fields.filter(([, state]) => kept.has(state)) };
}
