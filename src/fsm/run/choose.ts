import { type Cooldown, type Model, type State, type Timer, type Transition, type Trigger } from "../define/model.js";
import { ask, END, execute, Instruction, Op } from "./program.js";
import { fraction } from "../store/random.js";
import type { Run } from "./run.js";
import { UNFIRED } from "../store/store.js";

/*
 * Choosing a transition changes no state. A timer or a trigger, whose result changes with time, records the tick at
 * which it must be tested again. The instance sleeps until then, or until one of its values changes.
 */

/**
 * Compiles all of a machine's transitions into one program, in the order in which they are tried. A machine whose
 * triggers have data gets a second program, for the rounds of their firings.
 */
export function linkChoosing(model: Model): void {
  const [root] = model.states;
  const hasRounds = model.dataTriggers.length > 0;
  model.choosers = new Array(model.states.length * (hasRounds ? 2 : 1)).fill(END);
  linkState(root, END, END, { model, first: 0, link: linkInStep });
  if (hasRounds) linkState(root, END, END, { model, first: model.states.length, link: linkInRound });
  for (const state of model.states) if (state.instant) state.decide = linkList(state.transitions, END, END, linkInStep);
}

/**
 * Compiles a transition. It continues at `chose` if chosen, at `none` if it blocks the rest of its list, and else at
 * `next`.
 */
type Link = (transition: Transition, chose: Instruction, none: Instruction, next: Instruction) => Instruction;

interface Program {
  model: Model;
  /** The offset of its entry points in `model.choosers`. */
  first: number;
  link: Link;
}

/** Compiles a state. It continues at `chose` if the state or a descendant chooses a transition, and else at `none`. */
function linkState(state: State, chose: Instruction, none: Instruction, program: Program): Instruction {
  const { model, first, link } = program;
  const inherited = linkList(state.transitions, chose, none, link);
  let inside = inherited;
  if (state.initial) {
    for (const child of state.children) linkState(child, chose, inherited, program);
    inside = new Instruction(Op.Descend, state.initial.slot, first, undefined, undefined);
  } else if (!state.isLeaf) {
    if (chose !== inherited) inside = ask((run) => run.choseInside(state), chose, inherited);
    for (const region of state.children.toReversed()) inside = linkState(region, inside, inside, program);
  }
  const start = linkList(state.any, chose, inside, link);
  model.choosers[first + state.index] = start;
  return start;
}

function linkList(list: Transition[], chose: Instruction, none: Instruction, link: Link): Instruction {
  let first = none;
  for (const transition of list.toReversed()) first = link(transition, chose, none, first);
  return first;
}

const linkInStep: Link = (transition, chose, none, next) =>
  transition.trigger?.fields ? next : linkTransition(transition, chose, none, next);

/** In a round, only a transition on the firing's trigger is chosen. Others can still block those below them. */
const linkInRound: Link = (transition, chose, none, next) => {
  const { trigger } = transition;
  if (trigger?.fields) return ask((run) => run.firing === trigger, linkTransition(transition, chose, none, next), next);
  const shutsOut = linkTests(transition, none, next);
  return linkTargetActive(transition, shutsOut, next);
};

const linkTransition: Link = (transition, chose, none, next) => {
  const picks = ask((run) => pick(transition, run), chose, next);
  return linkTests(transition, linkTargetActive(transition, none, picks), next);
};

/** Tests whether the transition's target is already active, so that taking it would do nothing. */
function linkTargetActive(transition: Transition, yes: Instruction, no: Instruction): Instruction {
  const { kind, target, reenter } = transition;
  if (reenter) return no;
  if (kind === "best") return ask((run) => run.isActive(bestTarget(transition, run)), yes, no);
  return target ? new Instruction(Op.Active, target.slot, target.index, yes, no) : no;
}

/** Linked from the last test to the first: the trigger is tried first, then the timers, then the condition. */
function linkTests({ source, trigger, timer, cooldown, condition }: Transition, holds: Instruction, next: Instruction) {
  let step = condition ? condition.link(holds, next) : holds;
  if (cooldown) step = ask((run) => isCooldownOver(cooldown, run), step, next);
  if (timer && timer.min === timer.max) step = new Instruction(Op.Due, source.enteredSlot, timer.min, step, next);
  else if (timer) step = ask((run) => isDue(timer, source, run), step, next);
  if (!trigger || trigger.fields) return step;
  const whenFired = ask((run) => isLive(trigger, run), step, next);
  return new Instruction(Op.Unfired, trigger.slot, 0, next, whenFired);
}

function pick(transition: Transition, run: Run): boolean {
  if (run.isDryRun) {
    run.dueNextStep();
    return true;
  }
  const { kind } = transition;
  let { target } = transition;
  if (kind === "best") target = bestTarget(transition, run);
  if (kind === "weights") {
    target = drawTarget(transition, run);
    if (!target) return false;
  }
  run.addChoice(transition, target);
  return true;
}

function isCooldownOver({ timer, slot }: Cooldown, run: Run): boolean {
  const takenAt = run.store.words[run.row + slot];
  return takenAt === UNFIRED || run.hasReached(takenAt + waitingTicks(timer, takenAt, run));
}

function bestTarget({ weights }: Transition, run: Run): State {
  let best = weights[0].state;
  let highest = -Infinity;
  for (const { state, start, operand } of weights) {
    execute(start, run);
    if (!(run.read(operand) > highest)) continue;
    highest = run.read(operand);
    best = state;
  }
  return best;
}

function isLive(trigger: Trigger, run: Run): boolean {
  const { words, tick, stepping } = run.store;
  const latest = words[run.row + trigger.slot];
  if (latest === tick) run.dueNextStep();
  const firedAt = latest === tick ? words[run.row + trigger.slot + 1] : latest;
  // A kept trigger never expires, so it need not be tested again in the next step.
  if (trigger.bufferSeconds === Infinity) return firedAt !== UNFIRED;
  if (tick - firedAt > run.store.ticks(trigger.bufferSeconds) + (stepping ? 1 : 0)) return false;
  run.dueNextStep();
  return true;
}

/** Clears the firings that this step could see. One fired during this step is kept for the next. */
export function consumeTrigger(trigger: Trigger, run: Run): void {
  const { words, tick } = run.store;
  const at = run.row + trigger.slot;
  if (words[at] !== tick) words[at] = UNFIRED;
  words[at + 1] = UNFIRED;
}

function isDue(timer: Timer, state: State, run: Run): boolean {
  const enteredAt = run.store.words[run.row + state.enteredSlot];
  return run.hasReached(enteredAt + waitingTicks(timer, enteredAt, run));
}

/**
 * How long a timer runs. A range is drawn by hashing the tick of entry, so the result is stable and needs no storage.
 */
export function waitingTicks(timer: Timer, enteredAt: number, run: Pick<Run, "store" | "id" | "read">): number {
  const { store } = run;
  const min = store.ticks(run.read(timer.min));
  if (timer.max === timer.min) return min;
  const spread = Math.max(0, store.ticks(run.read(timer.max)) - min);
  return min + ((fraction(store.drawForTimer(run.id, timer.salt, enteredAt)) * (spread + 1)) | 0);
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
