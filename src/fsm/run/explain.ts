import type { Transition, Variable } from "../define/model.js";
import { formatValue } from "../define/syntax.js";
import { parseSeconds } from "../define/time.js";
import type { TransitionEvent } from "../types.js";
import { waitingTicks } from "./choose.js";
import type { Run } from "./run.js";

export type Cause = Pick<TransitionEvent, "reason" | "transition" | "values">;

/** Why a transition holds. Asked when it is chosen, before any action can change the values. */
export function explain(transition: Transition, run: Run): Cause {
  const { source, list, index, trigger, timer, condition, reads, kind, weights } = transition;
  const { store, id } = run;
  const read = (variable: Variable) => store.valueOf(id, variable);
  const parts: string[] = [];
  if (trigger) {
    const fields = [...(trigger.fields ?? [])].map(([key, field]) => `${key} ${formatValue(read(field))}`);
    parts.push(`on ${trigger.name}${fields.length > 0 ? ` (${fields.join(", ")})` : ""}`);
  }
  if (timer) {
    const seconds = waitingTicks(timer, store.enteredAt(id, source), run) / store.tickRate;
    const isLiteral = parseSeconds(timer.text) !== undefined;
    parts.push(`after ${timer.text}${isLiteral ? "" : ` (${formatValue(Math.round(seconds * 100) / 100)}s)`}`);
  }
  if (condition) parts.push(condition.explain(read));
  if (kind === "best") {
    parts.push(
      `best of ${weights.map(({ state, operand }) => `${state.name} (${formatValue(run.read(operand))})`).join(", ")}`,
    );
  }
  return {
    reason: parts.join(", ") || "always",
    transition: { state: source.name, list, index },
    values: Object.fromEntries([...reads].map((variable) => [variable.name, read(variable)])),
  };
}
