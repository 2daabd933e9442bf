import type { Value } from "../fsm/index.js";
import { plainData, type SyncedData, type SyncedMap } from "./data.js";

/** The fields that carry a machine's states, on either side of the wire. */
export interface SyncedStates {
  kind: number;
  state: number;
  since: number;
  more?: { size: number; get(key: string): { state: number; since: number } | undefined };
  trail?: string;
  params?: SyncedMap<number>;
  data?: SyncedMap<SyncedData>;
}

/** A room's `kinds`, on either side of the wire. */
export type Kinds = {
  readonly [index: number]: {
    name: string;
    states: { readonly [index: number]: string };
    flags?: { includes(name: string): boolean };
  };
};

/** An active leaf state. */
export interface ActiveState {
  /** The state's name. */
  name: string;
  /** The room's tick at which it was entered. */
  since: number;
}

/** An entity's active leaves, in document order. */
export function activeStates(kinds: Kinds, synced: SyncedStates): ActiveState[] {
  const leaves = [
    synced,
    ...Array.from({ length: synced.more?.size ?? 0 }, (_, i) => synced.more!.get(String(i + 1))!),
  ];
  return leaves.map(({ state, since }) => ({ name: kinds[synced.kind].states[state], since }));
}

/**
 * An entity's synced params as plain data. `more` are further `Params` of it, such as its owner's. A list or a map is the
 * same object until it changes, so do not change it yourself.
 */
export function syncedParams(
  kinds: Kinds,
  synced: Pick<SyncedStates, "kind" | "params" | "data">,
  ...more: (Pick<SyncedStates, "params" | "data"> | undefined)[]
): Record<string, Value> {
  const { flags } = kinds[synced.kind];
  const entries: [string, Value][] = [];
  for (const holder of [synced, ...more]) {
    holder?.params?.forEach((value, name) => entries.push([name, flags?.includes(name) ? value !== 0 : value]));
    holder?.data?.forEach((data, name) => entries.push([name, plainData(data)]));
  }
  return Object.fromEntries(entries);
}

/** One entry into a leaf state. */
export interface StateChange {
  /** The leaf that it replaced. */
  from: string;
  /** The leaf that was entered. */
  to: string;
  /** The room's tick at which that happened. */
  tick: number;
}

/** Turns one entity's synced states into each leaf it entered, once and in order. */
export class StateReader {
  /** The active leaves as of the last `read`. */
  states: ActiveState[];
  private trail: string | undefined;
  private state: number;

  /** Starts from the entity's present states, which `read` does not report. */
  constructor(
    private readonly kinds: Kinds,
    private readonly synced: SyncedStates,
  ) {
    this.states = activeStates(kinds, synced);
    this.trail = synced.trail;
    this.state = synced.state;
  }

  /** Call after each patch. Returns what has been entered since the last call. */
  read(): StateChange[] {
    const { kinds, synced, states: before, trail } = this;
    // Most of a crowd are in one leaf, and in the same as at the last patch.
    const isOneLeaf = before.length === 1 && !synced.more?.size;
    if (isOneLeaf && synced.state === this.state && synced.since === before[0].since && synced.trail === trail)
      return [];
    this.states = activeStates(kinds, synced);
    this.trail = synced.trail;
    this.state = synced.state;
    if (synced.trail && synced.trail !== trail) {
      const names = kinds[synced.kind].states;
      return synced.trail.split(" ").map((step) => {
        const [from, to, tick] = step.split(",").map(Number);
        return { from: names[from], to: names[to], tick };
      });
    }
    return this.states.flatMap(({ name, since }, i) => {
      const kept = before.some((old) => old.name === name && old.since === since);
      return kept ? [] : [{ from: (before[i] ?? before[0]).name, to: name, tick: since }];
    });
  }
}
