import { describeMissed, type MachineCoverage, type Sources } from "../../content/internal.js";
import type { Machine } from "../../fsm/index.js";
import { quote, type State, type Transition } from "../../fsm/internal.js";

export type Coverage = Omit<MachineCoverage, "id">;

/** Numbers every state and transition of a game, the same in every thread. */
export class Catalog {
  readonly numbers = new Map<State | Transition, number>();

  constructor(machines: Machine[]) {
    for (const { model } of new Set(machines))
      for (const state of model.states)
        for (const part of [state, ...state.outgoing]) this.numbers.set(part, this.numbers.size);
  }

  /** What several machines inherit from one file counts once, and is reached if any of them reached it. */
  report(reached: ReadonlySet<number>, sources: Sources): Coverage {
    const written = new Map<string, Coverage["missed"][number] & { isState: boolean; isReached: boolean }>();
    for (const [part, number] of this.numbers) {
      const isState = "isLeaf" in part;
      if (isState && !part.parent) continue;
      const location = sources.locationOf(part.site);
      const what = isState ? `state ${quote(part.name)}` : describeMissed(part);
      // The source of a transition of the machine itself is named after each variant.
      const key = JSON.stringify([location, what.replace(/^transition of "[^"]*"/, "")]);
      const isReached = reached.has(number) || written.get(key)?.isReached === true;
      written.set(key, { ...location, what, isState, isReached });
    }
    const all = [...written.values()];
    const count = (ofStates: boolean) => {
      const some = all.filter(({ isState }) => isState === ofStates);
      return { reached: some.filter(({ isReached }) => isReached).length, all: some.length };
    };
    const missed = all.filter(({ isReached }) => !isReached).map(({ file, line, what }) => ({ file, line, what }));
    missed.sort((a, b) => (a.file ?? "").localeCompare(b.file ?? "", "en") || (a.line ?? 0) - (b.line ?? 0));
    return { states: count(true), transitions: count(false), missed };
  }
}
