import type { Trigger, Variable } from "../define/model.js";
import { quote, suggest } from "../define/problems.js";
import type { Value } from "../types.js";

export type FieldValues = Readonly<Record<string, Value | undefined>>;

/** Throws if a field is unknown, of the wrong type or not finite. One that is undefined counts as left out. */
export function checkFields(trigger: Trigger, fields: unknown): asserts fields is FieldValues {
  if (typeof fields !== "object" || fields === null || Array.isArray(fields)) {
    throw new TypeError(`The fields of ${quote(trigger.name)} are ${quote(fields)}. Give an object.`);
  }
  for (const key in fields) {
    const field = trigger.fields?.get(key);
    if (!field) {
      const remedy = suggest(key, trigger.fields?.keys() ?? []);
      throw new TypeError(`The trigger ${quote(trigger.name)} has no field ${quote(key)}. ${remedy}`);
    }
    checkField(field, (fields as FieldValues)[key]);
  }
}

function checkField({ name, boolean }: Variable, value: unknown): void {
  if (value === undefined || (boolean ? typeof value === "boolean" : Number.isFinite(value))) return;
  throw new TypeError(`${quote(name)} takes ${boolean ? "true or false" : "a finite number"}, not ${quote(value)}.`);
}

/** Those parts of a task's result that its trigger declares. */
export function declaredFields(trigger: Trigger | undefined, result: unknown): FieldValues {
  const given: Record<string, unknown> = Object(result);
  const keys = [...(trigger?.fields?.keys() ?? [])].filter((key) => given[key] !== undefined);
  const fields = Object.fromEntries(keys.map((key) => [key, given[key]]));
  if (trigger) checkFields(trigger, fields);
  return fields as FieldValues;
}
