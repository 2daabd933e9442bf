import type { State, Transition, Trigger } from "../define/model.js";
import { waitingTicks } from "../run/choose.js";
import { printReturn, printScores } from "./explain.js";
import type { Evaluator } from "./evaluator.js";
import { UNFIRED } from "../store/store.js";

/** How a transition would fare in the next step if it were the only one. */
export interface TransitionCheck {
  /** The tests that fail. */
  failures: string[];
  /** The part of its condition that only code can answer. */
  undecided: string | undefined;
  /** Where a `to`, `best` or `push` leads, or all that a draw could. */
  targets: State[];
  /** How its destination is found, unless it is simply named. */
  destination: string | undefined;
}

/** `firing` is the trigger whose round it is. */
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
  // Until it is fired, a trigger's fields are those of an old firing.
  const isStale = !isFired && [...(trigger.fields?.values() ?? [])].some((field) => reads.has(field));
  if (condition && !isStale) {
    const { node, text } = condition;
    const result = node && evaluator.evaluate(node);
    if (result === 0) failures.push(`needs ${evaluator.print(node!, 0)}`);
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
  if (kind === "weights") return weights.filter(({ node }) => evaluator.evaluate(node)! > 0).map(({ state }) => state);
  if (kind !== "best") return target ? [target] : [];
  let [best, highest] = [weights[0].state, -Infinity];
  for (const { state, node } of weights) {
    const score = evaluator.evaluate(node)!;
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
