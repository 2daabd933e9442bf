import type { Population, TransitionEvent, Value } from "../fsm/index.js";
import { Driver } from "../fsm/internal.js";
import { type Referent, refsIn, type TracedTransition } from "../protocol/internal.js";
import type { Subject } from "./subject.js";

/** Of the refs in one list or map. A reason shows only the start of a long value. */
const MAX_NAMED = 5;

type Taken = Pick<TransitionEvent, "from" | "reason" | "transition" | "values"> & { to?: string };

/**
 * Listens for the transitions of one instance, or with no `only` of all, including those that have only `do`. Returns a
 * function that stops it.
 */
export function trace(
  subject: Pick<Subject, "tick" | "refs">,
  population: Population,
  only: number | undefined,
  listener: (traced: TracedTransition, id: number) => void,
): () => void {
  const { refs } = subject;
  const driver = new Driver(population);
  const report = (id: number, taken: Taken) => {
    const { from, to, reason, transition } = taken;
    const traced: TracedTransition = { tick: subject.tick(), from, to, reason, transition };
    const slots = refs?.slotsOf(population.machine);
    const named = valuesOf(population, id, taken).flatMap(([name, value]) =>
      refsIn(value, name, (slot) => slots?.has(slot) ?? false)
        .slice(0, MAX_NAMED)
        .map((ref): [string, Referent] => [
          typeof value === "object" ? `${ref} in ${name}` : name,
          refs!.referent(ref),
        ]),
    );
    if (named.length > 0) traced.refs = named;
    listener(traced, id);
  };
  // When an instance goes, so does its listener. The other listener must not pass to whoever gets its id.
  let isGone = false;
  const stops = [
    population.onTransition((event) => report(event.id, event), only),
    driver.onMove((id, entered) => void (isGone ||= id === only && !!entered && !entered.parent)),
    driver.onTake((id, { kind, source }, _receipt, cause) => {
      if (kind === "stay" && cause && !isGone && id === (only ?? id)) report(id, { from: source.name, ...cause });
    }),
  ];
  return () => stops.forEach((stop) => stop());
}

/** What a transition's reason shows: the fields of its trigger, and what its condition read. */
function valuesOf(population: Population, id: number, { transition, values }: Taken): [string, Value][] {
  if (!transition) return [];
  const { states, statesByName } = population.machine.model;
  const { trigger } = (statesByName.get(transition.state) ?? states[0])[transition.list][transition.index];
  const driver = new Driver(population);
  const fields = [...(trigger?.fields?.values() ?? [])].map((field) => [field.name, driver.valueOf(id, field)]);
  return Object.entries({ ...Object.fromEntries(fields), ...values });
}
