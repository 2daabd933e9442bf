import type { State, Transition } from "../define/model.js";
import { formatValue } from "../expression/print.js";
import { parseSeconds } from "../define/time.js";
import type { TransitionEvent } from "../types.js";
import { waitingTicks } from "../run/choose.js";
import { returnTarget } from "../run/move.js";
import { Evaluator } from "./evaluator.js";
import type { Run } from "../run/run.js";

export type Cause = Pick<TransitionEvent, "reason" | "transition" | "values">;

/** Why a transition holds. It is called when the transition is chosen, before any action can change the values. */
export function explain(transition: Transition, target: State | undefined, { store, id }: Run): Cause {
  const { source, list, index, trigger, timer, cooldown, condition, reads, kind } = transition;
  const evaluator = new Evaluator(store, id);
  const parts: string[] = [];
  if (trigger) {
    const fields = [...(trigger.fields ?? [])].map(([key, field]) => `${key} ${formatValue(evaluator.plainOf(field))}`);
    parts.push(`on ${trigger.name}${fields.length > 0 ? ` (${fields.join(", ")})` : ""}`);
  }
  if (timer) {
    const seconds = waitingTicks(timer, store.enteredAt(id, source), evaluator) / store.tickRate;
    const isLiteral = parseSeconds(timer.text) !== undefined;
    parts.push(`after ${timer.text}${isLiteral ? "" : ` (${formatValue(Math.round(seconds * 100) / 100)}s)`}`);
  }
  if (condition) parts.push(condition.node ? evaluator.print(condition.node, true) : condition.text);
  if (kind === "best") parts.push(`best of ${printScores(transition, evaluator)}`);
  if (kind === "weights") parts.push(printDraw(transition, target!, evaluator));
  if (kind === "pop" || kind === "revert") parts.push(printReturn(kind, source, evaluator));
  return {
    reason: parts.join(", ") || (cooldown ? `cooldown ${cooldown.timer.text} is over` : "always"),
    transition: { state: source.name, list, index },
    values: Object.fromEntries([...reads].map((variable) => [variable.name, evaluator.plainOf(variable)])),
  };
}

export function printScores({ weights }: Transition, evaluator: Evaluator): string {
  return weights
    .map(
      ({ state, node }) =>
        `${state.name} (${evaluator.evaluate(node) === undefined ? "missing" : formatValue(evaluator.score(node))})`,
    )
    .join(", ");
}

export function printReturn(kind: "pop" | "revert", source: State, evaluator: Evaluator): string {
  const target = returnTarget(kind, source, evaluator);
  if (!target) return `nothing to ${kind} to, so to the initial state ${source.parent!.initial!.name}`;
  return `${kind} to ${target.name}, ${kind === "pop" ? "the top of the stack" : "the previous state"}`;
}

function printDraw({ weights }: Transition, drawn: State, evaluator: Evaluator): string {
  const shares = weights.map(({ node }) => Math.max(0, evaluator.score(node)) || 0);
  const total = shares.reduce((sum, share) => sum + share);
  return `drawn, ${formatValue(shares[weights.findIndex(({ state }) => state === drawn)])} in ${formatValue(total)}`;
}
