import { compileActions, STRAY_INHERITED } from "./actions.js";
import type { Context } from "./context.js";
import { compileCondition, formula } from "../expression/formula.js";
import { parseExpression } from "../expression/parse.js";
import { describeType, NUMBER } from "../values/types.js";
import { entriesOf, isRaw, type Raw, TRANSITION_KEYS } from "./grammar.js";
import type { Cooldown, History, Operand, State, Timer, Transition } from "./model.js";
import { Mistake, quote, type Site, unknownName } from "./problems.js";
import { parseSeconds } from "./time.js";

const DESTINATIONS = ["to", "best", "push", "pop", "revert"] as const;

export function compileTransitions(items: unknown, list: Transition["list"], source: State, context: Context) {
  return ((items ?? []) as unknown[]).flatMap((raw, index, all) => {
    const site: Site = [all, index];
    const compile = () => {
      if (raw === "inherited") throw STRAY_INHERITED;
      if (!isRaw(raw)) throw new Mistake(`${quote(raw)} is not a transition.`, "Write { to: state, when: condition }.");
      return compileTransition(raw, { source, list, index, site }, context);
    };
    return context.attempt(site, compile) ?? [];
  });
}

type TransitionPosition = Pick<Transition, "source" | "list" | "index" | "site">;

function compileTransition(raw: Raw, { source, list, index, site }: TransitionPosition, context: Context): Transition {
  const keys = context.keys(raw, TRANSITION_KEYS);
  const read = <T>(key: keyof typeof keys, reader: (value: unknown) => T) =>
    keys[key] === undefined ? undefined : context.attempt([raw, key], () => reader(keys[key]));

  const [destination, second] = DESTINATIONS.filter((key) => keys[key] !== undefined && keys[key] !== false);
  if (second) context.report([raw, second], `A transition has both ${destination} and ${second}.`, "Keep one.");
  const kind = isRaw(keys.to) ? "weights" : (destination ?? "stay");
  const reenter = keys.reenter === true;
  const salt = source.index * 4096 + index * 2 + (list === "any" ? 1 : 0);

  const firstUse = context.model.uses.length;
  const reads = (context.reads = new Set());
  const timer = read("after", (time) => compileTimer(time, salt, context));
  const condition = read("when", (when) => compileCondition(when, context));
  const coolsFor = read("cooldown", (time) => compileTimer(time, ~salt, context));
  let weights: Transition["weights"] | undefined;
  if (kind === "weights") weights = read("to", (to) => compileWeights(to as Raw, context));
  if (kind === "best") weights = read("best", (best) => compileScores(best as Raw, context));
  context.reads = new Set();

  let target: State | undefined;
  if (kind === "to") target = read("to", (name) => checkTo(destinationState(name, context), source, reenter));
  if (kind === "push") target = read("push", (name) => checkPush(destinationState(name, context), source));
  if (kind === "pop" || kind === "revert") read(kind, () => checkReturn(kind, source));

  const trigger = read("on", (name) => context.trigger(name));
  const targets = (target ? [target] : (weights ?? []).map(({ state }) => state)).map(({ name }) => name);
  const knownBy = [source.name, trigger?.name ?? "", ...(targets.length > 0 ? targets.sort() : [kind])];

  return {
    source,
    list,
    index,
    site,
    kind,
    trigger,
    timer,
    cooldown: coolsFor && addCooldown(coolsFor, knownBy, context),
    condition,
    reads,
    target,
    weights: weights ?? [],
    effects: compileActions(keys.do, context),
    uses: context.model.uses.slice(firstUse),
    reenter,
    history: read("history", checkHistory) ?? "none",
  };
}

function addCooldown(timer: Timer, knownBy: string[], { model, cooldownCounts }: Context): Cooldown {
  const key = JSON.stringify(knownBy);
  // Transitions that are alike are told apart by their order.
  const earlier = cooldownCounts.get(key) ?? 0;
  cooldownCounts.set(key, earlier + 1);
  const cooldown = { timer, name: earlier > 0 ? `${key} ${earlier}` : key, slot: 0 };
  model.cooldowns.push(cooldown);
  return cooldown;
}

function destinationState(name: unknown, context: Context): State {
  const state = context.state(name);
  if (!state.parent)
    throw new Mistake(`${quote(name)} is the machine, which is never left.`, "Name one of its states.");
  return state;
}

function checkTo(target: State, source: State, reenter: boolean): State {
  if (reenter || !target.contains(source)) return target;
  throw new Mistake(
    `${quote(target.name)} is always active here, so this transition is never taken.`,
    "Add reenter: true to leave it and enter it again.",
  );
}

function checkPush(target: State, source: State): State {
  if (!target.parent!.parallel && target.parent!.contains(source)) return target;
  throw new Mistake(
    `Cannot push ${quote(target.name)} from here.`,
    "Push a state whose parent has states, not regions, and is this state or one of its ancestors.",
  );
}

function checkReturn(kind: string, source: State): void {
  if (source.parent && !source.parent.parallel) return;
  throw new Mistake(`${quote(source.name)} has no sibling to ${kind} to.`, `List the ${kind} in the state it leaves.`);
}

function checkHistory(history: unknown): History {
  if (history === "shallow" || history === "deep") return history;
  throw unknownName("history", history, ["shallow", "deep"]);
}

function compileWeights(weights: Raw, context: Context): Transition["weights"] {
  const values = Object.values(weights);
  if (values.every((weight) => weight === 0) || values.some((weight) => typeof weight === "number" && weight < 0)) {
    throw new Mistake(
      `Nothing can be drawn from ${quote(weights)}.`,
      "Give weights of 0 or more, one of them above 0.",
    );
  }
  return compileScores(weights, context);
}

function compileScores(weights: Raw, context: Context): Transition["weights"] {
  if (Object.keys(weights).length === 0) throw new Mistake("There is no state to choose.", "Give states with scores.");
  return entriesOf(weights).flatMap(
    ([name]) =>
      context.attempt([weights, name], () => ({
        state: destinationState(name, context),
        ...formula(parseExpression(weights[name], NUMBER, context), context.model),
      })) ?? [],
  );
}

function compileTimer(time: unknown, salt: number, context: Context): Timer {
  const text = String(time).trim();
  const ends = text.split("..").map((end) => end.trim());
  if (ends.length > 2 || parseSeconds(ends[0])! > parseSeconds(ends[1])!) {
    throw new Mistake(`${quote(text)} is not a range of times.`, "Write the shorter first, as in 2s..4s.");
  }
  const [min, max = min] = ends.map((end) => timeOperand(end, context));
  return { min, max, text, salt };
}

function timeOperand(text: string, context: Context): Operand {
  const seconds = parseSeconds(text);
  if (seconds !== undefined) return context.model.share(seconds);
  if (/^[\d.]+$/.test(text)) throw new Mistake(`The time ${text} has no unit.`, `Write ${text}s or ${text}ms.`);
  if (/^[-\d.]|^$/.test(text)) throw new Mistake(`${quote(text)} is not a time.`, "Write 0.5s, 200ms or 2s..4s.");
  const variable = context.read(text);
  if (!variable && /[[(*/+ ]/.test(text))
    throw new Mistake(`A time cannot be an expression such as ${quote(text)}.`, "Set a param to it, and name that.");
  if (!variable) throw unknownName("param or tuning value", text, context.variableNames(), "Write a time, such as 2s.");
  if (variable.type.kind !== "number")
    throw new Mistake(
      `${quote(text)} is ${describeType(variable.type)}, not a time.`,
      "Name a number of seconds, or a time such as 2s.",
    );
  return variable.operand;
}
