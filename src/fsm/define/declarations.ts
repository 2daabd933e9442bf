import { type Context, splitCall } from "./context.js";
import { LIMITS, type Raw } from "./grammar.js";
import type { Variable } from "./model.js";
import { Mistake, quote, type Site } from "./problems.js";
import { RESERVED } from "./syntax.js";
import { parseSeconds } from "./time.js";

const IDENTIFIER = /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u;

/** Where each param, tuning value and trigger is declared. */
export type Declared = Map<{ name: string }, Site>;

export function checkName(name: string): void {
  // JavaScript sorts whole-number keys first, which would silently change the order of states.
  if (name.length > LIMITS.nameLength || /^\d*$|\p{Cc}/u.test(name)) {
    const remedy = `Use 1 to ${LIMITS.nameLength} characters on one line, not digits alone.`;
    throw new Mistake(`${quote(name)} cannot be a name.`, remedy);
  }
}

export function declare(params: Raw, tuning: Raw, triggers: unknown[], context: Context): Declared {
  const { model } = context;
  const declared: Declared = new Map();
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
      const operand = group === params ? model.params.size : model.share(initial);
      const variable: Variable = { name, operand, boolean, initial };
      (group === params ? model.params : model.tuning).set(name, variable);
      declared.set(variable, [group, name]);
    }
  }

  triggers.forEach((item, index) =>
    context.attempt([triggers, index], () => {
      const [name, buffer] = splitCall(item, "trigger");
      checkName(name);
      if (model.triggers.has(name)) throw new Mistake(`The trigger ${quote(name)} is declared twice.`, "Remove one.");
      const bufferSeconds = buffer === undefined ? 0 : parseSeconds(buffer);
      const trigger = { name, bufferSeconds: bufferSeconds ?? 0, slot: 0 };
      model.triggers.set(name, trigger);
      declared.set(trigger, [triggers, index]);
      if (bufferSeconds === undefined) {
        throw new Mistake(`The buffer ${quote(buffer)} is not a time with a unit.`, `Write { ${name}: 100ms }.`);
      }
    }),
  );
  return declared;
}

function checkVariableName(name: string, context: Context): void {
  checkName(name);
  if (context.model.params.has(name)) throw new Mistake(`${quote(name)} is both a param and tuning.`, "Rename one.");
  if (!IDENTIFIER.test(name) || RESERVED.has(name)) {
    const remedy = "Use letters, digits and _, start with a letter, and avoid the words of conditions.";
    throw new Mistake(`${quote(name)} cannot be named in a condition.`, remedy);
  }
}

function initialValue(name: string, value: unknown): number {
  const number = typeof value === "number" || typeof value === "boolean" ? Number(value) : parseSeconds(value);
  if (number !== undefined && !Number.isNaN(number)) return number + 0;
  throw new Mistake(`${quote(name)} is ${quote(value)}.`, "Give a number, true, false or a time such as 2s.");
}
