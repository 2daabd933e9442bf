import { LANE_WORDS, type Model, STACK_DEPTH, type State } from "./model.js";

/** Gives everything an instance remembers a place in its row, and nothing to what the machine does not use. */
export function layOut(model: Model): void {
  const { states } = model;
  let words = model.params.size * 2;
  const take = (count: number) => (words += count) - count;

  model.laneSlots = Array.from({ length: assignLanes(states[0], 0) }, () => take(LANE_WORDS));
  model.drawsSlot = take(1);
  for (const trigger of model.triggers.values()) trigger.slot = take(2);

  const transitions = states.flatMap((state) => [...state.any, ...state.transitions]);
  const remembers = transitions.some(({ kind, history }) => history !== "none" || kind === "pop" || kind === "revert");
  const stacked = new Set(transitions.filter(({ kind }) => kind === "push").map(({ target }) => target!.parent));
  let links = words * 2;
  const takeLinks = (count: number) => (links += count) - count;
  const previousSlots: number[] = [];
  for (const state of states) {
    state.slot = model.laneSlots[state.lane];
    if (state.initial) state.previousSlot = previousSlots[state.lane] ??= takeLinks(1);
    if (remembers && state.initial && state.parent) state.historySlot = takeLinks(1);
    if (stacked.has(state)) state.stackSlot = takeLinks(STACK_DEPTH);
  }

  // Rounded up so that the next row's params are aligned.
  model.rowWords = Math.ceil(links / 4) * 2;
  model.hasUpdate = states.some((state) => state.update.length > 0);
  model.hasPhysics = states.some((state) => state.physics.length > 0);
}

/** Siblings share lanes and regions get their own, so the active states in lane order are in document order. */
function assignLanes(state: State, lane: number): number {
  state.lane = lane;
  let end = lane + 1;
  for (const child of state.children) end = Math.max(end, assignLanes(child, state.parallel ? end : lane + 1));
  return end;
}
