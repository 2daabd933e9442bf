import { NO_COLUMN, type Trigger, type Variable } from "../define/model.js";
import { quote, suggest } from "../define/problems.js";
import type { Value } from "../types.js";
import { toDatum } from "../values/plain.js";
import type { Firings } from "./firings.js";

export type FieldValues = Readonly<Record<string, Value | undefined>>;

/** Throws if a field is unknown, of the wrong type, too long or not finite. One that is undefined counts as left out. */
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

function checkField(field: Variable, value: unknown): void {
  if (value === undefined) return;
  if (field.type.kind !== "number") toDatum(field, value);
  else if (!Number.isFinite(value))
    throw new TypeError(`${quote(field.name)} takes a finite number, not ${quote(value)}.`);
}

/** Begins a firing with those of `fields` that the trigger declares. Returns why it cannot be made, if so. */
export function takeFields(trigger: Trigger, fields: FieldValues | undefined, firings: Firings): string | undefined {
  firings.begin(trigger);
  for (const key in fields) {
    const field = trigger.fields!.get(key);
    const value = fields[key];
    if (!field || value === undefined) continue;
    try {
      const isNumeric = field.column === NO_COLUMN && (typeof value === "number" || typeof value === "boolean");
      firings.set(field, isNumeric ? Number(field.boolean ? Boolean(value) : value) : toDatum(field, value));
    } catch (error) {
      if (!(error instanceof TypeError || error instanceof RangeError)) throw error;
      // A wrong value is left out of the cause, so that each field has only one.
      return error instanceof RangeError ? error.message : `${quote(field.name)} was given a value of another type`;
    }
  }
  return undefined;
}

/** Those parts of a task's result that its trigger declares. */
export function declaredFields(trigger: Trigger | undefined, result: unknown): FieldValues {
  const given: Record<string, unknown> = Object(result);
  const keys = [...(trigger?.fields?.keys() ?? [])].filter((key) => given[key] !== undefined);
  const fields = Object.fromEntries(keys.map((key) => [key, given[key]]));
  if (trigger) checkFields(trigger, fields);
  return fields as FieldValues;
}
