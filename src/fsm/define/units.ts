import type { Machine } from "./machine.js";
import type { Variable } from "./model.js";
import { parseSeconds } from "./time.js";

/** The params and tuning values that hold seconds: those written as a time, and those that a timer waits for. */
export function timesOf(machine: Machine): Set<Variable> {
  const { model, definition } = machine;
  const timers = model.states
    .flatMap((state) => state.outgoing)
    .flatMap(({ timer, cooldown }) => [timer, cooldown?.timer]);
  const waitedFor = new Set(timers.flatMap((timer) => (timer ? [timer.min, timer.max] : [])));
  const written = new Map(Object.entries({ ...definition.params, ...definition.tuning }));
  const variables = [...model.params.values(), ...model.tuning.values()];
  return new Set(
    variables.filter(({ name, operand }) => parseSeconds(written.get(name)) !== undefined || waitedFor.has(operand)),
  );
}
