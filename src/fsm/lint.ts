import type { Context } from "./context.js";
import type { Declared } from "./declarations.js";
import type { State, Transition } from "./model.js";
import { quote } from "./problems.js";

function isUnconditional({ trigger, timer, condition }: Transition): boolean {
  return !trigger && !timer && (!condition || condition.text === "true");
}

function targetsOf({ target, weights }: Transition): State[] {
  return target ? [target] : weights.map(({ state }) => state);
}

export function findInstantRings(context: Context): void {
  const next = (state: State) => {
    const [first] = state.transitions;
    let target = state.instant && first && isUnconditional(first) ? first.target : undefined;
    while (target?.initial) target = target.initial;
    return target;
  };
  const seen = new Set<State>();
  for (const start of context.model.states) {
    const path: State[] = [];
    let state: State | undefined = start;
    for (; state && !seen.has(state); state = next(state)) {
      seen.add(state);
      path.push(state);
    }
    if (!state || !path.includes(state)) continue;
    const ring = [...path.slice(path.indexOf(state)), state].map(({ name }) => name).join(" -> ");
    context.current = state;
    context.report(state.site, `Instant states form a ring that never ends: ${ring}.`, "Give one a condition.");
  }
}

export function warn(declared: Declared, context: Context): void {
  for (const state of context.model.states) {
    context.current = state;
    warnOfDeadTransitions(state.any, context);
    warnOfDeadTransitions(state.transitions, context);
  }
  // Code can read any value and go to any state, so nothing more can be said of a machine that calls it.
  if (context.opaque) return;

  const reached = reachable(context);
  for (const state of context.model.states) {
    if (reached.has(state) || !reached.has(state.parent!)) continue;
    context.current = state;
    context.report(state.site, "Nothing reaches this state.", "Add a transition to it, or remove it.", "warning");
  }
  context.current = undefined;
  const used: Set<object> = context.used;
  for (const [value, site] of declared) {
    if (!used.has(value)) context.report(site, `Nothing uses ${quote(value.name)}.`, "Use it or remove it.", "warning");
  }
}

function warnOfDeadTransitions(list: Transition[], context: Context): void {
  const earlier = new Set<string>();
  for (const transition of list) {
    const { trigger, timer, condition, site } = transition;
    const key = (...parts: (string | undefined)[]) => JSON.stringify(parts);
    const when = condition?.text === "true" ? undefined : condition?.text;
    // An earlier transition that asks for no more than this one is always chosen first.
    const shadowed = [undefined, trigger?.name].some((on) =>
      [undefined, timer?.text].some((after) => [undefined, when].some((text) => earlier.has(key(on, after, text)))),
    );
    if (shadowed || when === "false") {
      const cause = shadowed ? "an earlier one in the list always wins" : "its condition is false";
      context.report(site, `This transition is never taken: ${cause}.`, "Move it up, or change it.", "warning");
    }
    const repeatable = !when?.endsWith("()") && (!timer || timer.least === timer.most);
    if (repeatable) earlier.add(key(trigger?.name, timer?.text, when));
  }
}

function reachable(context: Context): Set<State> {
  const reached = new Set<State>();
  const entered = new Set<State>();
  const reach = (state: State | undefined) => {
    if (!state || reached.has(state)) return;
    reached.add(state);
    reach(state.parent);
    if (state.parallel) state.children.forEach(enter);
  };
  const enter = (state: State | undefined) => {
    if (!state || entered.has(state)) return;
    entered.add(state);
    reach(state);
    enter(state.initial);
  };
  enter(context.model.states[0]);
  // A Set's iterator also visits what is added on the way.
  for (const state of reached) {
    for (const transition of [...state.any, ...state.transitions]) {
      targetsOf(transition).forEach(enter);
      if (transition.kind === "pop" || transition.kind === "revert") enter(state.parent!.initial);
    }
    for (const { from, to } of context.gotos) if (from === state) enter(to);
  }
  return reached;
}
