import type { State, Transition, Trigger } from "../define/model.js";
import { waitingTicks } from "../run/choose.js";
import { printReturn, printScores } from "./explain.js";
import type { Evaluator } from "./evaluator.js";
import { UNFIRED } from "../store/store.js";

/** What the next step would do with a transition if there were no others. */
export interface TransitionCheck {
  /** The tests that fail. */
  failures: string[];
  /** The part of its condition that cannot be evaluated without calling code. */
  undecided: string | undefined;
  /** The target of a `to`, `best` or `push`, or all possible targets of a weighted draw. */
  targets: State[];
  /** A description of how its target is picked. Undefined if the target is simply named. */
  destination: string | undefined;
}

/** Evaluates a transition's tests. `firing` is the trigger of the round being checked, if any. */
export function checkTransition(
  transition: Transition,
  evaluator: Evaluator,
  firing: Trigger | undefined,
): TransitionCheck {
  const { trigger, condition, reads, kind } = transition;
  const failures: string[] = [];
  const isFired = !trigger || (trigger.fields ? trigger === firing : isLive(trigger, evaluator));
  if (!isFired) failures.push(`waits for the trigger ${trigger.name}`);
  failures.push(...waitsOf(transition, evaluator));

  let undecided: string | undefined;
  // Until the trigger is fired, its fields hold the values of an earlier firing.
  const isStale = !isFired && [...(trigger.fields?.values() ?? [])].some((field) => reads.has(field));
  if (condition && !isStale) {
    const { node, text } = condition;
    const result = node && evaluator.holds(node);
    if (result === false) failures.push(`needs ${evaluator.print(node!, false)}`);
    if (result === undefined) undecided = `asks code: ${node ? evaluator.print(node, undefined) : text}`;
  }

  const targets = targetsOf(transition, evaluator);
  if (kind === "weights" && targets.length === 0)
    failures.push(`no weight is above 0: ${printScores(transition, evaluator)}`);
  return { failures, undecided, targets, destination: destinationOf(transition, targets, evaluator) };
}

function isLive({ slot, bufferSeconds }: Trigger, { store, id }: Evaluator): boolean {
  const firedAt = store.words[id * store.rowWords + slot];
  return firedAt !== UNFIRED && (bufferSeconds === Infinity || store.tick - firedAt <= store.ticks(bufferSeconds));
}

function waitsOf({ source, timer, cooldown }: Transition, evaluator: Evaluator): string[] {
  const { store, id } = evaluator;
  const clocks = [
    { name: "timer", timer, since: store.enteredAt(id, source) },
    { name: "cooldown", timer: cooldown?.timer, since: cooldown && store.words[id * store.rowWords + cooldown.slot] },
  ];
  return clocks.flatMap(({ name, timer, since = UNFIRED }) => {
    if (!timer || since === UNFIRED) return [];
    const ticks = since + waitingTicks(timer, since, evaluator) - store.tick;
    if (ticks <= 1) return [];
    // Rounded up, so that it never says 0.0s.
    return `${(Math.ceil((ticks * 10) / store.tickRate) / 10).toFixed(1)}s left on the ${name}`;
  });
}

function targetsOf({ kind, target, weights }: Transition, evaluator: Evaluator): State[] {
  if (kind === "weights") return weights.filter(({ node }) => evaluator.score(node) > 0).map(({ state }) => state);
  if (kind !== "best") return target ? [target] : [];
  let [best, highest] = [weights[0].state, -Infinity];
  for (const { state, node } of weights) {
    const score = evaluator.score(node);
    if (score > highest) [best, highest] = [state, score];
  }
  return [best];
}

function destinationOf(transition: Transition, targets: State[], evaluator: Evaluator): string | undefined {
  const { kind, source } = transition;
  if (kind === "pop" || kind === "revert") return printReturn(kind, source, evaluator);
  if (kind === "best") return `${targets[0].name} is the best of ${printScores(transition, evaluator)}`;
  if (kind === "weights" && targets.length > 0) return `draws from ${printScores(transition, evaluator)}`;
  return undefined;
}
