import { type Effect, type History, STACK_DEPTH, type State, type Transition } from "../define/model.js";
import { consumeTrigger } from "./choose.js";
import type { Run } from "./run.js";
import { UNFIRED } from "../store/store.js";

/** The outermost state that a move to `target` must leave. */
export function scopeOf(target: State, run: Pick<Run, "isActive" | "activeChild">): State {
  if (run.isActive(target)) return target;
  let ancestor = target.parent!;
  while (!run.isActive(ancestor)) ancestor = ancestor.parent!;
  return run.activeChild(ancestor);
}

/** Where a `pop` or `revert` listed in `state` returns to, if there is anything to return to. */
export function returnTarget(kind: "pop" | "revert", state: State, run: Pick<Run, "store" | "id">): State | undefined {
  const { previousSlot, stackSlot } = state.parent!;
  return run.store.linked(run.id, kind === "revert" ? previousSlot : stackSlot);
}

/** Leaves `left` and enters its sibling, or itself, on the way to `target`. Returns the state entered. */
export function move(left: State, target: State, transition: Transition | undefined, run: Run): State {
  const kind = transition?.kind;
  let entered = target;
  while (entered.parent !== left.parent) entered = entered.parent!;

  exit(left, run);
  if (transition !== undefined) perform(transition.effects, transition.source, run);
  if (entered !== left || kind === "pop") remember(left, entered, kind, run);
  enter(entered, target, kind === "pop" || kind === "revert" ? "deep" : (transition?.history ?? "none"), run);
  return entered;
}

/** Updates the parent's previous child and its stack. */
function remember(left: State, entered: State, kind: Transition["kind"] | undefined, { store, row }: Run): void {
  const parent = left.parent!;
  if (entered !== left) store.setLink(row, parent.previousSlot, left.index);
  if (parent.stackSlot < 0) return;
  if (kind !== "push" && kind !== "pop") return store.clearStack(row, parent);
  // Shifts the stack by one: down for a push, and up for a pop.
  let carried = kind === "push" ? left.index : 0;
  for (let i = 0; i < STACK_DEPTH; i++) {
    const slot = store.stackSlot(parent, kind === "push" ? i : STACK_DEPTH - 1 - i);
    const held = store.link(row, slot);
    store.setLink(row, slot, carried);
    carried = held;
  }
}

export function perform(effects: Effect[], state: State, run: Run): void {
  run.state = state;
  for (let i = 0; i < effects.length; i++) effects[i](run);
}

export function exit(state: State, run: Run): void {
  const { store, row } = run;
  if (state.initial !== undefined) exit(run.activeChild(state), run);
  else for (let i = state.children.length - 1; i >= 0; i--) exit(state.children[i], run);
  if (state.invoke !== undefined) dropResult(state, run);
  perform(state.exit, state, run);

  store.setLink(row, state.slot, 0);
  if (state.initial !== undefined) store.setLink(row, state.previousSlot, 0);
  if (state.stackSlot >= 0) store.clearStack(row, state);
  if (state.behaviourClass !== undefined) store.objects.release(run.id, state);
  if (state.invoke !== undefined) store.noteTaskChange(run.id).add(state);
  run.noteExit(state);
}

/** Drops a task's pending result, since the next state may listen for the same trigger. */
function dropResult(state: State, run: Run): void {
  const { store, id, row } = run;
  store.firings.drop(id, state.index);
  for (const trigger of [state.invoke!.done, state.invoke!.error]) {
    if (!trigger || trigger.fields) continue;
    // A firing without data does not record its task, so it is kept if another active task uses the same trigger.
    const shares = (other: State) => other !== state && [other.invoke?.done, other.invoke?.error].includes(trigger);
    if (store.active(id).some(shares)) continue;
    if (store.stepping) consumeTrigger(trigger, run);
    else store.words.fill(UNFIRED, row + trigger.slot, row + trigger.slot + 2);
  }
}

export function arrive(state: State, run: Run): void {
  run.store.markActive(run.id, state, run.store.tick);
  run.noteEntry(state);
  perform(state.enter, state, run);
}

/** Enters `state` and what is inside it: along the way to `target`, and from there by `history`. */
export function enter(state: State, target: State, history: History, run: Run): void {
  arrive(state, run);
  const { children } = state;
  if (children.length === 0) return;
  const onTheWay = state !== target && state.contains(target);
  const below = history === "deep" ? "deep" : "none";
  for (let i = 0; i < children.length; i++) {
    const child = children[i];
    if (onTheWay && child.contains(target)) enter(child, target, history, run);
    else if (state.parallel) enter(child, child, onTheWay ? "none" : below, run);
  }
  if (onTheWay || !state.initial) return;
  const last = history === "none" ? undefined : run.store.linked(run.id, state.historySlot);
  const child = last ?? state.initial;
  enter(child, child, below, run);
}
