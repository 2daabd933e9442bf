import type { State, Transition } from "../define/model.js";
import { formatValue } from "../define/syntax.js";
import { parseSeconds } from "../define/time.js";
import type { TransitionEvent } from "../types.js";
import { waitingTicks } from "../run/choose.js";
import { returnTarget } from "../run/move.js";
import { Reading } from "./reading.js";
import type { Run } from "../run/run.js";

export type Cause = Pick<TransitionEvent, "reason" | "transition" | "values">;

/** Why a transition holds. Asked when it is chosen, before any action can change the values. */
export function explain(transition: Transition, target: State | undefined, { store, id }: Run): Cause {
  const { source, list, index, trigger, timer, condition, reads, kind } = transition;
  const reading = new Reading(store, id);
  const parts: string[] = [];
  if (trigger) {
    const fields = [...(trigger.fields ?? [])].map(([key, field]) => `${key} ${formatValue(reading.valueOf(field))}`);
    parts.push(`on ${trigger.name}${fields.length > 0 ? ` (${fields.join(", ")})` : ""}`);
  }
  if (timer) {
    const seconds = waitingTicks(timer, store.enteredAt(id, source), reading) / store.tickRate;
    const isLiteral = parseSeconds(timer.text) !== undefined;
    parts.push(`after ${timer.text}${isLiteral ? "" : ` (${formatValue(Math.round(seconds * 100) / 100)}s)`}`);
  }
  if (condition) parts.push(condition.node ? reading.print(condition.node, 1) : condition.text);
  if (kind === "best") parts.push(`best of ${printScores(transition, reading)}`);
  if (kind === "weights") parts.push(printDraw(transition, target!, reading));
  if (kind === "pop" || kind === "revert") parts.push(printReturn(kind, source, reading));
  return {
    reason: parts.join(", ") || "always",
    transition: { state: source.name, list, index },
    values: Object.fromEntries([...reads].map((variable) => [variable.name, reading.valueOf(variable)])),
  };
}

export function printScores({ weights }: Transition, reading: Reading): string {
  return weights.map(({ state, node }) => `${state.name} (${formatValue(reading.evaluate(node)!)})`).join(", ");
}

export function printReturn(kind: "pop" | "revert", source: State, reading: Reading): string {
  const target = returnTarget(kind, source, reading);
  if (!target) return `nothing to ${kind} to, so to the initial state ${source.parent!.initial!.name}`;
  return `${kind} to ${target.name}, ${kind === "pop" ? "the top of the stack" : "the previous state"}`;
}

function printDraw({ weights }: Transition, drawn: State, reading: Reading): string {
  const shares = weights.map(({ node }) => Math.max(0, reading.evaluate(node)!) || 0);
  const total = shares.reduce((sum, share) => sum + share);
  return `drawn, ${formatValue(shares[weights.findIndex(({ state }) => state === drawn)])} in ${formatValue(total)}`;
}
