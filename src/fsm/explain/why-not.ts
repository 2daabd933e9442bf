import type { State, Transition, Trigger } from "../define/model.js";
import { quote } from "../define/problems.js";
import type { Value } from "../types.js";
import { scopeOf } from "../run/move.js";
import type { Population } from "../run/population.js";
import { type TransitionCheck, checkTransition } from "./check-transition.js";
import { Evaluator } from "./evaluator.js";

/** What the next step would do with a transition. */
export interface Verdict {
  state: string;
  /** `behaviour` stands for the state's code, which may ask for any state. */
  list: Transition["list"] | "behaviour";
  index: number;
  /** `maybe`: it depends on code, a draw or an earlier move. `there`: it holds, but its target is already active. */
  outcome: "yes" | "maybe" | "no" | "there";
  why: string[];
}

type Finding = Pick<Verdict, "outcome" | "why">;

/** An earlier transition that stops later ones from being tried, or that may do so. */
interface Blocker {
  isCertain: boolean;
  why: string;
}

/**
 * A verdict on each transition out of the active states, in the order tried, and then on each behaviour that may leave its state. `params` are read in place of those that
 * are stored. It follows the rules of choose.ts, but changes nothing and calls no code.
 */
export function whyNot(population: Population, id: number, params: [name: string, value: Value][] = []): Verdict[] {
  const { store } = population;
  const evaluator = new Evaluator(store, id);
  for (const [name, value] of params) evaluator.override(store.model.params.get(name)!, value);

  const step = new Round(evaluator, undefined);
  const rounds = new Map<Transition, Finding>();
  let mayHaveMoved = step.mayChoose;
  for (const { trigger, values } of store.firings.list(id)) {
    evaluator.overrideFields(trigger, values);
    const round: Round | undefined = mayHaveMoved ? undefined : new Round(evaluator, trigger);
    for (const transition of step.findings.keys()) {
      if (transition.trigger !== trigger || rounds.get(transition)?.outcome === "yes") continue;
      const later: Finding = { outcome: "maybe", why: [`${trigger.name} has its round after an earlier transition`] };
      rounds.set(transition, round?.findings.get(transition) ?? later);
    }
    mayHaveMoved ||= round!.mayChoose;
  }

  const verdicts = [...step.findings].map(([transition, inStep]): Verdict => {
    const { source, list, index } = transition;
    return { state: source.name, list, index, ...(rounds.get(transition) ?? inStep) };
  });
  for (const state of store.active(id)) {
    if (state.runningBehaviour === undefined) continue;
    const leaver = step.leaverOf(state);
    const finding: Finding = leaver
      ? { outcome: "no", why: [`${leaver} leaves the state first`] }
      : { outcome: "maybe", why: [`asks code: the behaviour ${quote(state.runningBehaviour)} may choose any state`] };
    verdicts.push({ state: state.name, list: "behaviour", index: 0, ...finding });
  }
  const frozen: Finding = { outcome: "no", why: ["the instance is frozen"] };
  return population.faulted(id) ? verdicts.map((verdict) => ({ ...verdict, ...frozen })) : verdicts;
}

/** One pass of choosing: that of the step itself, or that of a firing with data. */
class Round {
  readonly findings = new Map<Transition, Finding>();
  readonly mayChoose: boolean;
  /** The transitions chosen so far, each with the states that it could leave. */
  private readonly moves: { name: string; leaves: State[]; isCertain: boolean }[] = [];

  constructor(
    private readonly evaluator: Evaluator,
    private readonly firing: Trigger | undefined,
  ) {
    this.mayChoose = this.tryState(evaluator.store.model.states[0], undefined) !== undefined;
  }

  /** The name of a chosen transition that is certain to leave a state. */
  leaverOf(state: State): string | undefined {
    const leavesIt = (left: State) => left.contains(state);
    return this.moves.find(({ isCertain, leaves }) => isCertain && leaves.length > 0 && leaves.every(leavesIt))?.name;
  }

  /** `chosen` is an earlier choice that blocks this state's transitions. Returns the choice that blocks later ones. */
  private tryState(state: State, chosen: Blocker | undefined): Blocker | undefined {
    const above = this.tryList(state.any, chosen);
    const children = state.children.filter((child) => this.evaluator.isActive(child));
    const inside = children.map((child) => this.tryState(child, above)).reduce(preferCertain, above);
    return this.tryList(state.transitions, inside);
  }

  private tryList(list: Transition[], chosen: Blocker | undefined): Blocker | undefined {
    let shut: Blocker | undefined;
    for (const transition of list) {
      const check = checkTransition(transition, this.evaluator, this.firing);
      const { failures, undecided, targets, destination } = check;
      const block = preferCertain(chosen, shut);
      const find = (outcome: Finding["outcome"], ...why: (string | undefined)[]) =>
        this.findings.set(transition, { outcome, why: [...why, destination].filter((part) => part !== undefined) });

      if (failures.length > 0) {
        find("no", shut?.isCertain ? shut.why : undefined, ...failures);
      } else if (block?.isCertain) {
        find("no", block.why);
      } else if (
        transition.kind !== "weights" &&
        !transition.reenter &&
        targets[0] &&
        this.evaluator.isActive(targets[0])
      ) {
        const there = `${targets[0].name} is already active`;
        const verb = undecided ? "may shut" : "shuts";
        find(
          "there",
          undecided,
          transition === list.at(-1) ? there : `${there}, which ${verb} out the rest of this list`,
        );
        const why = `${undecided ? "may be " : ""}shut out by ${nameOf(transition)}, whose target is already active`;
        shut = preferCertain(shut, { isCertain: !undecided, why });
      } else if (!this.firing || transition.trigger === this.firing) {
        const clash = this.addMove(transition, check, !undecided && !block);
        if (clash?.isCertain) find("no", clash.why);
        else find(undecided || block || clash ? "maybe" : "yes", undecided, (block ?? clash)?.why);
        const isCertain = !undecided && !shut;
        chosen = preferCertain(chosen, {
          isCertain,
          why: `${nameOf(transition)} ${isCertain ? "comes" : "may come"} first`,
        });
      }
    }
    return chosen;
  }

  /** Records a move. Returns the earlier move that would cause it to be dropped, because both leave the same state. */
  private addMove(transition: Transition, { targets }: TransitionCheck, isCertain: boolean): Blocker | undefined {
    const returns = transition.kind === "pop" || transition.kind === "revert";
    const leaves = returns ? [transition.source] : targets.map((target) => scopeOf(target, this.evaluator));
    const clashes = this.moves.flatMap((earlier): Blocker[] => {
      const overlaps = leaves.flatMap((a) => earlier.leaves.map((b) => a.contains(b) || b.contains(a)));
      if (!overlaps.includes(true)) return [];
      const isCertain = earlier.isCertain && !overlaps.includes(false);
      return [{ isCertain, why: `${earlier.name} ${isCertain ? "leaves" : "may leave"} the same state first` }];
    });
    const clash = clashes.reduce(preferCertain, undefined);
    if (!clash?.isCertain) this.moves.push({ name: nameOf(transition), leaves, isCertain: isCertain && !clash });
    return clash;
  }
}

function preferCertain(first: Blocker | undefined, second: Blocker | undefined): Blocker | undefined {
  return second?.isCertain && !first?.isCertain ? second : (first ?? second);
}

function nameOf({ source, kind, target, weights }: Transition): string {
  const targets = target ? [target] : weights.map(({ state }) => state);
  return `${source.name} -> ${targets.map(({ name }) => name).join(" or ") || kind}`;
}
