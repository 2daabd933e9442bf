import type { Context } from "./context.js";
import type { DeclarationSites } from "./declarations.js";
import type { State, Transition } from "./model.js";
import { quote } from "./problems.js";

function isUnconditional({ kind, trigger, timer, cooldown, condition }: Transition): boolean {
  return kind !== "best" && !trigger && !timer && !cooldown && (!condition || condition.text === "true");
}

function targetsOf({ target, weights }: Transition): State[] {
  return target ? [target] : weights.map(({ state }) => state);
}

export function findInstantRings(context: Context): void {
  const leafOf = (state: State): State => (state.initial ? leafOf(state.initial) : state);
  const next = new Map<State, State[]>();
  for (const state of context.model.states) {
    const [first] = state.transitions;
    if (state.instant && first && isUnconditional(first)) next.set(state, targetsOf(first).map(leafOf));
  }
  // Removes states that can leave the set, until only cycles and what leads into them remain.
  for (let size = Infinity; next.size < size;) {
    size = next.size;
    for (const [state, targets] of next)
      if (targets.length === 0 || targets.some((to) => !next.has(to))) next.delete(state);
  }

  const seen = new Set<State>();
  for (let state of next.keys()) {
    const path: State[] = [];
    for (; !seen.has(state); state = next.get(state)![0]) {
      path.push(state);
      seen.add(state);
    }
    if (!path.includes(state)) continue;
    const ring = [...path.slice(path.indexOf(state)), state].map(({ name }) => name).join(" -> ");
    context.current = state;
    context.report(state.site, `Instant states form a ring that never ends: ${ring}.`, "Give one a condition.");
  }
}

export function warn(declared: DeclarationSites, context: Context): void {
  for (const state of context.model.states) {
    context.current = state;
    warnOfUntestedAny(state, context);
    warnOfDeadTransitions(state.any, context);
    warnOfDeadTransitions(state.transitions, context);
  }
  // Code can read any value and go to any state, so the remaining warnings could be wrong.
  if (context.callsUncheckedCode) return;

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

/** One is fine as the last choice of a list that picks among all the state's children. */
function warnOfUntestedAny({ any, children }: State, context: Context): void {
  const untested = any.find(isUnconditional);
  if (!untested) return;
  const targets = any.slice(0, any.indexOf(untested) + 1).flatMap(targetsOf);
  const picksAll = children.every((child) => targets.some((target) => child.contains(target)));
  if (untested.kind === "to" && !untested.reenter && picksAll) return;
  const message = "This any transition has no test, so it holds in every step and overrules the states inside.";
  context.report(untested.site, message, "Give it on, when or after.", "warning");
}

function warnOfDeadTransitions(list: Transition[], context: Context): void {
  const earlier = new Set<string>();
  for (const transition of list) {
    const { trigger, timer, cooldown, condition, site } = transition;
    const key = (...parts: (string | undefined)[]) => JSON.stringify(parts);
    const when = condition?.text === "true" ? undefined : condition?.text;
    // An earlier transition with a subset of this one's tests is always chosen first, except in a firing's round.
    const shadowed = (trigger?.fields ? [trigger.name] : [undefined, trigger?.name]).some((on) =>
      [undefined, timer?.text].some((after) => [undefined, when].some((text) => earlier.has(key(on, after, text)))),
    );
    if (shadowed || when === "false") {
      const cause = shadowed ? "an earlier one in the list always wins" : "its condition is false";
      context.report(site, `This transition is never taken: ${cause}.`, "Move it up, or change it.", "warning");
    }
    const repeatable = !cooldown && !condition?.callsCode && (!timer || timer.min === timer.max);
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
