import type { State } from "../fsm/internal.js";

/** Of the entries between two patches, only this many of the newest are sent. */
const MAX_TRAIL = 256;

/** One entry into a leaf. */
export interface LeafEntry {
  state: State;
  since: number;
  from: State;
  /** Whether it has come since the last patch. */
  isNew: boolean;
}

/** The active leaves of one instance, and what it has entered since the last patch. */
export class Leaves {
  entries: LeafEntry[] = [];
  /** Every entry since the last patch. Undefined in the usual case, where the new leaves show them all in order. */
  trail: LeafEntry[] | undefined = undefined;

  /** Sets the leaves after a change with no transition, such as a reload. A leaf that was active keeps its tick. */
  replace(states: State[], enteredAt: (state: State) => number): void {
    this.startTrail();
    this.entries = states.map((state) => {
      const since = this.named(state)?.since ?? enteredAt(state);
      return { state, since, from: state, isNew: false };
    });
  }

  /** `states` are the leaves after a move into `entered`. */
  move(states: State[], entered: State | undefined, now: number): void {
    if (this.trail || !entered || !this.moveWithoutTrail(states, entered, now))
      this.moveWithTrail(states, entered, now);
  }

  /** Call once the leaves have been written to the target. */
  markWritten(): void {
    for (const entry of this.entries) entry.isNew = false;
    this.trail = undefined;
  }

  /** Applies a move that changes one leaf, if neither that leaf nor a later one is new. Returns whether it did. */
  private moveWithoutTrail(states: State[], entered: State, now: number): boolean {
    const { entries } = this;
    if (states.length !== entries.length) return false;
    let index = 0;
    while (!entered.contains(states[index])) index++;
    const entry = entries[index];
    if (entry.isNew || (entry.state === states[index] && entry.since === now)) return false;
    for (let later = index + 1; later < entries.length; later++)
      if (entries[later].isNew || entered.contains(states[later])) return false;
    entry.from = entry.state;
    entry.state = states[index];
    entry.since = now;
    entry.isNew = true;
    return true;
  }

  private moveWithTrail(states: State[], entered: State | undefined, now: number): void {
    const trail = this.startTrail();
    this.entries = states.map((state) => {
      const kept = entered?.contains(state) ? undefined : this.named(state);
      if (kept) return kept;
      const entry = { state, since: now, from: this.nearest(state), isNew: true };
      if (trail.push(entry) > MAX_TRAIL) trail.shift();
      return entry;
    });
  }

  private startTrail(): LeafEntry[] {
    return (this.trail ??= this.entries.filter(({ isNew }) => isNew));
  }

  /** By name, since a reload makes new states. */
  private named({ name }: State): LeafEntry | undefined {
    return this.entries.find(({ state }) => state.name === name);
  }

  /** The old leaf that `state` replaces: the first that shares its innermost possible ancestor. */
  private nearest(state: State): State {
    const { entries } = this;
    for (let ancestor: State | undefined = state; ancestor && entries.length > 1; ancestor = ancestor.parent) {
      for (const leaf of entries) if (ancestor.contains(leaf.state)) return leaf.state;
    }
    return entries[0].state;
  }
}
