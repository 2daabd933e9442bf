import { ENTERED, type State, type Timer, type Transition, type Trigger } from "./model.js";
import { execute } from "./program.js";
import { fraction, mix } from "./random.js";
import type { Run } from "./run.js";
import { UNFIRED } from "./store.js";

/*
 * Choosing changes no state. Whatever could alter a choice as time passes, a timer or a trigger,
 * leaves the tick at which to look again; until then, or until a value changes, the instance sleeps.
 */

/** Adds what `state` and everything inside it choose to the run's choices. */
export function choose(state: State, run: Run): boolean {
  if (state.any.length > 0 && chooseFrom(state.any, run)) return true;
  let chose = false;
  if (state.initial !== undefined) {
    chose = choose(run.activeChild(state), run);
  } else {
    for (let i = 0; i < state.children.length; i++) chose = choose(state.children[i], run) || chose;
  }
  return chose || (state.transitions.length > 0 && chooseFrom(state.transitions, run));
}

export function chooseFrom(list: Transition[], run: Run): boolean {
  for (let i = 0; i < list.length; i++) {
    const transition = list[i];
    if (transition.trigger !== undefined && !isLive(transition.trigger, run)) continue;
    if (transition.timer !== undefined && !isDue(transition.timer, transition.source, run)) continue;
    if (transition.condition !== undefined) {
      run.state = transition.source;
      if (!execute(transition.condition.start, run)) continue;
    }
    let { target } = transition;
    if (target !== undefined && !transition.reenter && run.isActive(target)) return false;
    if (transition.kind === "weights" && (target = drawTarget(transition, run)) === undefined) continue;
    run.addChoice(transition, target);
    return true;
  }
  return false;
}

function isLive(trigger: Trigger, run: Run): boolean {
  const { words, tick, stepping } = run.store;
  const latest = words[run.row + trigger.slot];
  if (latest === UNFIRED) return false;
  if (latest === tick) run.stayAwake();
  const age = tick - (latest === tick ? words[run.row + trigger.slot + 1] : latest);
  if (age > run.store.ticks(trigger.bufferSeconds) + (stepping ? 1 : 0)) return false;
  run.stayAwake();
  return true;
}

/** Spends the firings that this step could see; one made since is for the next step. */
export function useUp(trigger: Trigger, run: Run): void {
  const { words, tick } = run.store;
  const at = run.row + trigger.slot;
  if (words[at] !== tick) words[at] = UNFIRED;
  words[at + 1] = UNFIRED;
}

function isDue(timer: Timer, state: State, run: Run): boolean {
  const { store } = run;
  const enteredAt = store.words[run.row + state.slot + ENTERED];
  const due = enteredAt + waitingTicks(timer, enteredAt, run);
  if (store.tick >= due) return true;
  store.wakeBy(run.id, due);
  return false;
}

/** A range's draw is a hash of the entry, so it is the same each time it is asked for and needs no storage. */
export function waitingTicks(timer: Timer, enteredAt: number, run: Run): number {
  const { store } = run;
  const least = store.ticks(run.read(timer.least));
  if (timer.most === timer.least) return least;
  const spread = Math.max(0, store.ticks(run.read(timer.most)) - least);
  return least + ((fraction(mix(mix(~store.seed, run.id) ^ timer.salt, enteredAt)) * (spread + 1)) | 0);
}

function drawTarget({ weights }: Transition, run: Run): State | undefined {
  let total = 0;
  for (const { start, operand } of weights) {
    execute(start, run);
    if (run.read(operand) > 0) total += run.read(operand);
  }
  if (total === 0) return undefined;
  let rest = fraction(run.store.draw(run.id)) * total;
  let drawn: State | undefined;
  for (const { state, operand } of weights) {
    if (!(run.read(operand) > 0)) continue;
    drawn = state;
    if ((rest -= run.read(operand)) < 0) break;
  }
  return drawn;
}
