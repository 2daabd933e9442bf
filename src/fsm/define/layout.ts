import { WORD_BITS } from "../store/bits.js";
import { type Model, STACK_DEPTH, type State } from "./model.js";

/*
 * One instance is one row of 32-bit words:
 *
 *   | numbers     | entries       | draws | plain triggers | cooldowns | stacks  | links            | flags     |
 *   | 2 words for | 1 word for    | 1     | 2 words each:  | 1 word    | 8 links | 1 for each lane: | 1 bit for |
 *   | each param  | each lane:    |       | the ticks of   | each: the | each    | its state. Then  | each true |
 *   | or field: a | the tick of   |       | its last two   | tick it   |         | previous child   | or false  |
 *   | float64     | entry         |       | firings        | was taken |         | and history      | param     |
 *
 * A lane is a set of states of which at most one is active at a time. A link is the index of a state, in 4, 8 or 16
 * bits, as the machine's size needs. The offsets of links and flags count bits, and all others count words.
 */

/** Hands out consecutive offsets. */
class Allocator {
  constructor(public end: number) {}

  take(count: number): number {
    const first = this.end;
    this.end += count;
    return first;
  }
}

/** Assigns the offsets in a row. Features that the machine does not use take no space. */
export function layOut(model: Model): void {
  const { states } = model;
  const words = new Allocator(model.numberCount * 2);
  const enteredSlots = Array.from({ length: assignLanes(states[0], 0) }, () => words.take(1));
  model.drawsSlot = words.take(1);
  for (const trigger of model.plainTriggers) trigger.slot = words.take(2);
  for (const cooldown of model.cooldowns) cooldown.slot = words.take(1);

  const transitions = states.flatMap((state) => state.outgoing);
  const remembers = transitions.some(({ kind, history }) => history !== "none" || kind === "pop" || kind === "revert");
  const stacked = new Set(transitions.filter(({ kind }) => kind === "push").map(({ target }) => target!.parent));
  const bits = new Allocator(words.end * WORD_BITS);
  const linkBits = states.length <= 16 ? 4 : states.length <= 256 ? 8 : 16;
  model.linkBits = linkBits;
  // Stacks are whole words, so the lanes' links also begin a word.
  for (const state of states) if (stacked.has(state)) state.stackSlot = bits.take(STACK_DEPTH * linkBits);
  model.laneSlots = enteredSlots.map(() => bits.take(linkBits));
  const previousSlots: number[] = [];
  for (const state of states) {
    state.slot = model.laneSlots[state.lane];
    state.enteredSlot = enteredSlots[state.lane];
    if (state.initial) {
      previousSlots[state.lane] ??= bits.take(linkBits);
      state.previousSlot = previousSlots[state.lane];
    }
    if (remembers && state.initial && state.parent) state.historySlot = bits.take(linkBits);
  }
  model.flagsSlot = bits.take(model.flagCount);

  // Rounded up so that the next row's numbers are aligned.
  model.rowWords = Math.ceil(bits.end / (2 * WORD_BITS)) * 2;
  const lanesWith = (list: "update" | "physics") =>
    [...new Set(states.filter((state) => state[list].length > 0).map(({ lane }) => lane))].sort((a, b) => a - b);
  model.updateLanes = lanesWith("update");
  model.physicsLanes = lanesWith("physics");
  model.hasPhysics = model.physicsLanes.length > 0;
  model.hasTasks = states.some((state) => state.invoke !== undefined);
}

/** Siblings share lanes and regions get their own, so the active states in lane order are in document order. */
function assignLanes(state: State, lane: number): number {
  state.lane = lane;
  let end = lane + 1;
  for (const child of state.children) end = Math.max(end, assignLanes(child, state.parallel ? end : lane + 1));
  return end;
}
