import { LANE_WORDS, type Model, STACK_DEPTH, type State } from "./model.js";

/*
 * One instance is one row of 32-bit words:
 *
 *   | params, fields | lanes            | draws | plain triggers   | cooldowns    | links                    |
 *   | 2 words each,  | 2 words each:    | 1     | 2 words each:    | 1 word each: | half a word each:        |
 *   | a float64      | the active state |       | the ticks of its | the tick it  | previous child, history, |
 *   |                | and its entry    |       | last two firings | was taken    | and stacks of 8          |
 *
 * A lane holds whichever is active of some states that exclude each other. A link is the index of a remembered state.
 */

/** Hands out consecutive places. */
class Allocator {
  constructor(public end: number) {}

  take(count: number): number {
    const first = this.end;
    this.end += count;
    return first;
  }
}

/** Gives everything an instance remembers a place in its row, and nothing to what the machine does not use. */
export function layOut(model: Model): void {
  const { states } = model;
  const words = new Allocator(model.params.size * 2);
  model.laneSlots = Array.from({ length: assignLanes(states[0], 0) }, () => words.take(LANE_WORDS));
  model.drawsSlot = words.take(1);
  for (const trigger of model.plainTriggers) trigger.slot = words.take(2);
  for (const cooldown of model.cooldowns) cooldown.slot = words.take(1);

  const transitions = states.flatMap((state) => [...state.any, ...state.transitions]);
  const remembers = transitions.some(({ kind, history }) => history !== "none" || kind === "pop" || kind === "revert");
  const stacked = new Set(transitions.filter(({ kind }) => kind === "push").map(({ target }) => target!.parent));
  const links = new Allocator(words.end * 2);
  const previousSlots: number[] = [];
  for (const state of states) {
    state.slot = model.laneSlots[state.lane];
    if (state.initial) {
      previousSlots[state.lane] ??= links.take(1);
      state.previousSlot = previousSlots[state.lane];
    }
    if (remembers && state.initial && state.parent) state.historySlot = links.take(1);
    if (stacked.has(state)) state.stackSlot = links.take(STACK_DEPTH);
  }

  // Rounded up so that the next row's params are aligned.
  model.rowWords = Math.ceil(links.end / 4) * 2;
  model.hasUpdate = states.some((state) => state.update.length > 0);
  model.hasPhysics = states.some((state) => state.physics.length > 0);
  model.hasTasks = states.some((state) => state.invoke !== undefined);
}

/** Siblings share lanes and regions get their own, so the active states in lane order are in document order. */
function assignLanes(state: State, lane: number): number {
  state.lane = lane;
  let end = lane + 1;
  for (const child of state.children) end = Math.max(end, assignLanes(child, state.parallel ? end : lane + 1));
  return end;
}
