import { ENTERED, type Model, type State, type Timer, type Transition, type Trigger } from "../define/model.js";
import { ask, execute, Instruction, Op, YES } from "./program.js";
import { fraction, mix } from "./random.js";
import type { Run } from "./run.js";
import { UNFIRED } from "./store.js";

/*
 * Choosing changes no state. Whatever could alter a choice as time passes, a timer or a trigger,
 * leaves the tick at which to look again; until then, or until a value changes, the instance sleeps.
 */

/** Links all of a machine's lists into one program, in the order in which they are tried. */
export function linkChoosing(model: Model): void {
  model.choosers = model.states.map(() => YES);
  linkState(model.states[0], YES, YES, model);
}

/** Goes on to `chose` if the state or anything inside it chooses, and else to `none`. */
function linkState(state: State, chose: Instruction, none: Instruction, model: Model): Instruction {
  const inherited = linkList(state.transitions, chose, none);
  let inside = inherited;
  if (state.initial) {
    for (const child of state.children) linkState(child, chose, inherited, model);
    inside = new Instruction(Op.Descend, state.initial.slot, 0, undefined, undefined);
  } else if (!state.isLeaf) {
    const last = ask((run) => run.choseInside(state), chose, inherited);
    inside = last;
    for (const region of state.children.toReversed()) inside = linkState(region, inside, inside, model);
  }
  if (state.instant) state.decide = linkList(state.transitions, YES, YES);
  return (model.choosers[state.index] = linkList(state.any, chose, inside));
}

function linkList(list: Transition[], chose: Instruction, none: Instruction): Instruction {
  let first = none;
  for (const transition of list.toReversed()) first = linkTransition(transition, chose, none, first);
  return first;
}

/** Linked from the last test to the first: the trigger is tried first, then the timer, then the condition. */
function linkTransition(transition: Transition, chose: Instruction, none: Instruction, next: Instruction): Instruction {
  const { source, trigger, timer, condition, target, reenter } = transition;
  let step = ask((run) => pick(transition, run), chose, next);
  if (target && !reenter) step = new Instruction(Op.Active, target.slot, target.index, none, step);
  if (condition) step = condition.link(step, next);
  if (timer && timer.least === timer.most) step = new Instruction(Op.Due, source.slot, timer.least, step, next);
  else if (timer) step = ask((run) => isDue(timer, source, run), step, next);
  return trigger ? ask((run) => isLive(trigger, run), step, next) : step;
}

function pick(transition: Transition, run: Run): boolean {
  if (run.isDryRun) {
    run.dueNextStep();
    return true;
  }
  const target = transition.kind === "weights" ? drawTarget(transition, run) : transition.target;
  if (transition.kind === "weights" && !target) return false;
  run.addChoice(transition, target);
  return true;
}

function isLive(trigger: Trigger, run: Run): boolean {
  const { words, tick, stepping } = run.store;
  const latest = words[run.row + trigger.slot];
  if (latest === UNFIRED) return false;
  if (latest === tick) run.dueNextStep();
  const age = tick - (latest === tick ? words[run.row + trigger.slot + 1] : latest);
  if (age > run.store.ticks(trigger.bufferSeconds) + (stepping ? 1 : 0)) return false;
  run.dueNextStep();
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
  const enteredAt = run.store.words[run.row + state.slot + ENTERED];
  return run.hasReached(enteredAt + waitingTicks(timer, enteredAt, run));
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
    rest -= run.read(operand);
    if (rest < 0) break;
  }
  return drawn;
}
