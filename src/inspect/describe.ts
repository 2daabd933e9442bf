import type { Machine, Population, Value } from "../fsm/index.js";
import { Driver, initialOf, outline, timesOf, type Variable, whyNot } from "../fsm/internal.js";
import type { AdminReply, Field, InspectedEntity, Traits } from "../protocol/internal.js";
import { summarize } from "./collections.js";
import type { Instance, Refs, Subject } from "./subject.js";

const MAX_VERDICTS = 200;

const times = new WeakMap<Machine, Set<Variable>>();

function fieldOf(machine: Machine, variable: Variable, value: Value, isReadOnly = false, refs?: Refs): Field {
  const { name, type } = variable;
  if (type.kind === "list" || type.kind === "map") {
    const [, start, summary] = summarize({ machine, name, type, value }, refs);
    return [name, start, { ...summary, isReadOnly }];
  }
  if (!times.has(machine)) times.set(machine, timesOf(machine));
  const traits: Traits = {};
  if (times.get(machine)!.has(variable)) traits.isTime = true;
  if (isReadOnly) traits.isReadOnly = true;
  if (value !== 0 && refs?.slotsOf(machine).has(variable.name)) traits.referent = refs.referent(Number(value));
  if (typeof value === "number" && !Number.isFinite(value)) traits.text = String(value);
  return Object.keys(traits).length > 0 ? [variable.name, value, traits] : [variable.name, value];
}

export function describeMachine(kind: string, machine: Machine): NonNullable<AdminReply["outlines"]>[number] {
  const triggers = [...machine.model.triggers.values()].map(({ name, fields = [] }): [string, Field[]] => [
    name,
    [...fields].map(([key, field]) => [key, initialOf(field)]),
  ]);
  return { kind, outline: outline(machine), triggers };
}

export function describeTuning(population: Population, refs?: Refs): Field[] {
  const { machine } = population;
  return [...machine.model.tuning].map(([name, variable]) =>
    fieldOf(machine, variable, population.tuning(name), variable.isInput, refs),
  );
}

export function describeEntity(subject: Subject, name: string, instance: Instance): InspectedEntity {
  const { kind, title, ref, population, id } = instance;
  const { machine } = population;
  const values = instance.params();
  const params = values.map(([param, value]): Field => {
    const variable = machine.model.params.get(param)!;
    const isReadOnly = variable.isField || variable.isInput || instance.isSense?.(param);
    return fieldOf(machine, variable, value, isReadOnly, subject.refs);
  });
  return {
    id: name,
    title,
    ref,
    kind,
    active: new Driver(population).activeStates(id).map((state) => state.name),
    params,
    whyNot: whyNot(population, id, values).slice(0, MAX_VERDICTS),
    fault: population.faulted(id) ? (subject.faultOf?.(name) ?? "It is frozen.") : undefined,
    place: instance.place?.(),
    ...instance.intent?.(),
  };
}
