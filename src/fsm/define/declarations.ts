import { type Context, splitCall } from "./context.js";
import { checkIdentifier, checkName, isRaw, LIMITS, type Raw, SYNC_SCOPES } from "./grammar.js";
import type { Trigger, Variable } from "./model.js";
import { Mistake, quote, type Site, unknownName } from "./problems.js";
import { type Declaration, readDeclaration } from "../values/declare.js";
import { NUMBER } from "../values/types.js";
import { parseSeconds } from "./time.js";

/** Where each param, tuning value and trigger is declared. */
export type DeclarationSites = Map<{ name: string }, Site>;

/** For a value whose declaration is wrong, so that its uses are not reported as unknown names too. */
const STAND_IN: Declaration = { type: NUMBER, initial: 0 };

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
      const declaration = context.attempt([group, name], () => readDeclaration(name, group[name])) ?? STAND_IN;
      const variable = model.addVariable(name, group === params ? "param" : "tuning", declaration);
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
    const declaration = context.attempt([defaults, key], () => {
      checkIdentifier(key);
      if (value === Infinity || value === -Infinity)
        throw new Mistake(`${quote(name)} is not finite.`, "Give a plain number.");
      return readDeclaration(name, value);
    });
    fields.set(key, context.model.addVariable(name, "field", declaration ?? STAND_IN));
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

export function declareSaved(names: unknown[], context: Context): void {
  const params = names.flatMap(
    (name, index) => context.attempt([names, index], () => context.param(String(name))) ?? [],
  );
  context.model.saved = [...new Set(params)];
}

function checkVariableName(name: string, context: Context): void {
  if (context.model.params.has(name)) throw new Mistake(`${quote(name)} is both a param and tuning.`, "Rename one.");
  checkIdentifier(name);
}
