import type { Machine, Value } from "../fsm/index.js";
import { quote, timesOf, type Variable } from "../fsm/internal.js";
import type { Edit, Subject } from "./subject.js";

/** Positions, speeds and ticks are 32-bit numbers, so anything larger is a slip of the hand. */
const MAX_MAGNITUDE = 2 ** 31 - 1;

/** Throws, with the cause, if an edit gives a param or a tuning value something that it cannot sensibly hold. */
export function checkEdit(subject: Subject, edit: Edit): void {
  if (edit.op === "tune") {
    const population = subject.kinds().get(edit.kind)?.[0].population;
    const variable = population?.machine.model.tuning.get(edit.name);
    if (!population || !variable) return;
    checkValue(population.machine, variable, edit.value);
    if (
      typeof edit.value === "number" &&
      Math.abs(edit.value) > Math.max(MAX_MAGNITUDE, Math.abs(Number(variable.initial)))
    )
      throw new RangeError(`${quote(edit.name)} cannot be further from 0 than ${MAX_MAGNITUDE.toLocaleString("en")}.`);
  } else if (edit.op === "set") {
    const instance = subject.find(edit.entity);
    instance?.release?.();
    const variable = instance?.population.machine.model.params.get(edit.param);
    if (instance && variable) checkValue(instance.population.machine, variable, edit.value);
  }
}

function checkValue(machine: Machine, variable: Variable, value: Value): void {
  const name = quote(variable.name);
  if (variable.isInput) throw new Error(`The room sets ${name}.`);
  if (typeof value === "number" && value < 0 && timesOf(machine).has(variable))
    throw new RangeError(`${name} is a time, which cannot be negative.`);
}
