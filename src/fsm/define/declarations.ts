import { type Context, splitCall } from "./context.js";
import { isRaw, LIMITS, type Raw, SYNC_SCOPES } from "./grammar.js";
import type { Trigger, Variable } from "./model.js";
import { Mistake, quote, type Site, unknownName } from "./problems.js";
import { RESERVED } from "../expression/parse.js";
import { parseSeconds } from "./time.js";

const IDENTIFIER = /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u;

/** Where each param, tuning value and trigger is declared. */
export type DeclarationSites = Map<{ name: string }, Site>;

export function checkName(name: string): void {
  // JavaScript sorts whole-number keys first, which would silently change the order of states.
  if (name.length > LIMITS.nameLength || /^\d*$|\p{Cc}/u.test(name)) {
    const remedy = `Use 1 to ${LIMITS.nameLength} characters on one line, not digits alone.`;
    throw new Mistake(`${quote(name)} cannot be a name.`, remedy);
  }
}

export function declare(params: Raw, tuning: Raw, triggers: unknown[], context: Context): DeclarationSites {
  const { model } = context;
  const declared: DeclarationSites = new Map();
  for (const group of [params, tuning, triggers]) {
    if (Object.keys(group).length > LIMITS.values) {
      context.refuse([group], `More than ${LIMITS.values} params, tuning values or triggers.`, "Split the machine.");
    }
  }

  for (const group of [params, tuning]) {
    for (const name of Object.keys(group)) {
      context.attempt([group, name], () => checkVariableName(name, context));
      const boolean = typeof group[name] === "boolean";
      const initial = context.attempt([group, name], () => initialValue(name, group[name])) ?? 0;
      const variable = model.addVariable(name, group === params ? "param" : "tuning", boolean, initial);
      declared.set(variable, [group, name]);
    }
  }

  triggers.forEach((item, index) =>
    context.attempt([triggers, index], () => {
      const [name, detail] = splitCall(item, "trigger");
      checkName(name);
      if (model.triggers.has(name)) throw new Mistake(`The trigger ${quote(name)} is declared twice.`, "Remove one.");
      const trigger: Trigger = { name, bufferSeconds: 0, fields: undefined, slot: 0 };
      model.triggers.set(name, trigger);
      declared.set(trigger, [triggers, index]);
      if (isRaw(detail)) {
        trigger.slot = model.dataTriggers.push(trigger) - 1;
        trigger.fields = declareFields(name, detail, context);
      } else {
        model.plainTriggers.push(trigger);
        trigger.bufferSeconds = bufferSeconds(name, detail);
      }
    }),
  );
  return declared;
}

function bufferSeconds(trigger: string, buffer: unknown): number {
  const seconds = buffer === undefined ? 0 : buffer === "kept" ? Infinity : parseSeconds(buffer);
  if (seconds !== undefined) return seconds;
  throw new Mistake(
    `The buffer ${quote(buffer)} is not a time with a unit.`,
    `Write { ${trigger}: 100ms }, { ${trigger}: kept } or fields, as in { ${trigger}: { damage: 0 } }.`,
  );
}

function declareFields(trigger: string, defaults: Raw, context: Context): Map<string, Variable> {
  const { params } = context.model;
  const fields = new Map<string, Variable>();
  for (const [key, value] of Object.entries(defaults)) {
    if (params.size >= 2 * LIMITS.values) {
      context.refuse([defaults], `More than ${2 * LIMITS.values} params and fields.`, "Split the machine.");
    }
    const name = `${trigger}.${key}`;
    const field = context.model.addVariable(name, "field", typeof value === "boolean", 0);
    fields.set(key, field);
    context.attempt([defaults, key], () => {
      checkIdentifier(key);
      field.initial = initialValue(name, value);
      if (!Number.isFinite(field.initial)) throw new Mistake(`${quote(name)} is not finite.`, "Give a plain number.");
    });
  }
  return fields;
}

export function declareSync(sync: Raw, context: Context): void {
  for (const [name, written] of Object.entries(sync)) {
    context.attempt([sync, name], () => {
      const param = context.param(name);
      const scope = SYNC_SCOPES.find((known) => known === written);
      if (!scope) throw unknownName("scope", written, SYNC_SCOPES);
      context.model.synced.set(param, scope);
    });
  }
}

function checkVariableName(name: string, context: Context): void {
  if (context.model.params.has(name)) throw new Mistake(`${quote(name)} is both a param and tuning.`, "Rename one.");
  checkIdentifier(name);
}

/** Whether a name can be written in a condition without quotes. */
export function isIdentifier(name: string): boolean {
  return IDENTIFIER.test(name) && !RESERVED.has(name);
}

function checkIdentifier(name: string): void {
  checkName(name);
  if (!isIdentifier(name)) {
    const remedy = "Use letters, digits and _, start with a letter, and avoid the words of conditions.";
    throw new Mistake(`${quote(name)} cannot be named in a condition.`, remedy);
  }
}

function initialValue(name: string, value: unknown): number {
  const number = typeof value === "number" || typeof value === "boolean" ? Number(value) : parseSeconds(value);
  if (number !== undefined && !Number.isNaN(number)) return number + 0;
  throw new Mistake(`${quote(name)} is ${quote(value)}.`, "Give a number, true, false or a time such as 2s.");
}
