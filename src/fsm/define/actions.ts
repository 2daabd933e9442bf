import { execute } from "../run/program.js";
import type { Run } from "../run/run.js";
import type { ActionFunction, Behaviour, Shape } from "../types.js";
import { type Context, splitCall } from "./context.js";
import { compileFormula, evaluate } from "./expression.js";
import { isRaw } from "./grammar.js";
import type { Effect, State } from "./model.js";
import { Mistake, quote, unknownName } from "./problems.js";

export const BUILT_IN_ACTIONS = ["set", "fire", "goto"];
export const STRAY_INHERITED = new Mistake(`"inherited" has no base to stand for.`, "Add extends, or remove it.");

export function compileActions(list: unknown, context: Context): Effect[] {
  const items = (list ?? []) as unknown[];
  return items.flatMap((item, index) => context.attempt([items, index], () => compileAction(item, context)) ?? []);
}

function compileAction(item: unknown, context: Context): Effect | Effect[] {
  if (typeof item === "function") {
    context.opaque = true;
    return (run) => (item as ActionFunction)(run.self, undefined);
  }
  const [name, argument] = splitCall(item, "action");
  if (name === "inherited") throw STRAY_INHERITED;
  if (name === "set") return compileSet(argument, context);
  if (name === "fire") {
    const trigger = context.trigger(argument);
    return (run) => run.store.fire(run.id, trigger);
  }
  if (name === "goto") {
    const state = context.state(argument);
    context.gotos.push({ from: context.current!, to: state });
    return (run) => run.request(state);
  }

  const action = context.actions.get(name);
  if (!action && /:\S/.test(name)) throw new Mistake(`Unknown action ${quote(name)}.`, "Put a space after the colon.");
  if (!action) throw unknownName("action", name, [...BUILT_IN_ACTIONS, ...context.actions.keys()]);
  if (typeof action === "function") {
    context.opaque = true;
    return (run) => action(run.self, argument);
  }
  const read = compileArgument(argument, action.takes, name, context);
  return (run) => action.run(run.self, read(run));
}

function compileSet(assignments: unknown, context: Context): Effect[] {
  if (!isRaw(assignments)) throw new Mistake(`"set" is ${quote(assignments)}.`, "Write { set: { hp: hp - 1 } }.");
  const { params, tuning } = context.model;
  const compile = (name: string): Effect => {
    if (tuning.has(name)) throw new Mistake(`${quote(name)} is tuning, which all instances share.`, "Make it a param.");
    const param = params.get(name);
    if (!param) throw unknownName("param", name, params.keys(), "Declare it under params.");
    context.used.add(param);
    const { start, operand } = compileFormula(assignments[name], param.boolean ? "boolean" : "number", context);
    return (run) => {
      execute(start, run);
      run.store.write(run.id, param, run.read(operand));
    };
  };
  return Object.keys(assignments).flatMap((name) => context.attempt([assignments, name], () => compile(name)) ?? []);
}

function compileArgument(argument: unknown, shape: Shape, name: string, context: Context): (run: Run) => unknown {
  const given = argument !== undefined && argument !== null;
  if (shape === "nothing") {
    if (given) throw new Mistake(`${quote(name)} takes no argument.`, `Write just ${name}.`);
    return () => undefined;
  }
  if (typeof shape === "string") {
    if (!given || (shape === "string" && typeof argument !== "string")) {
      throw new Mistake(`${quote(name)} needs a ${shape}.`, `Write { ${name}: <${shape}> }.`);
    }
    if (shape === "string") return () => argument;
    const formula = compileFormula(argument, shape, context);
    return (run) => evaluate(formula, shape === "boolean", run);
  }

  const fields = given ? argument : {};
  const keys = Object.keys(shape);
  if (!isRaw(fields))
    throw new Mistake(`${quote(name)} takes fields.`, `Write { ${name}: { ${keys.join(": …, ")}: … } }.`);
  for (const key of Object.keys(fields).filter((key) => !keys.includes(key))) {
    const { message, remedy } = unknownName(`field of ${name}`, key, keys);
    context.report([fields, key], message, remedy);
  }
  const readers = keys
    .filter((key) => Object.hasOwn(fields, key) || !shape[key].endsWith("?"))
    .map((key) => ({ key, read: compileArgument(fields[key], shape[key].replace("?", "") as Shape, key, context) }));
  return (run) => {
    const value: Record<string, unknown> = {};
    for (const { key, read } of readers) value[key] = read(run);
    return value;
  };
}

/** Appends a behaviour's methods to the state's action lists. */
export function compileBehaviour(call: unknown, state: State, context: Context): void {
  const [name, argument] = splitCall(call, "behaviour");
  const behaviour = context.behaviours.get(name);
  if (!behaviour) throw unknownName("behaviour", name, context.behaviours.keys(), "Register it under behaviours.");
  context.opaque = true;

  const sample = typeof behaviour === "function" ? new behaviour() : behaviour;
  let objectFor: (run: Run) => Behaviour = () => sample;
  if (typeof behaviour === "function") {
    const odd = Object.entries(sample).find(([, value]) => typeof value === "object" || value === undefined);
    if (odd) {
      const remedy = "Keep only numbers, booleans and strings in fields, so that snapshots can hold them.";
      throw new Mistake(`The field ${quote(odd[0])} of behaviour ${quote(name)} is ${quote(odd[1])}.`, remedy);
    }
    state.behaviourClass = behaviour;
    objectFor = (run) => run.store.objects.of(run.id, state);
  }

  if (sample.onEnter) state.enter.push((run) => objectFor(run).onEnter!(run.self, argument));
  if (sample.onPhysics) state.physics.push((run) => objectFor(run).onPhysics!(run.self, argument));
  if (sample.onExit) state.exit.push((run) => objectFor(run).onExit!(run.self, argument));
  if (sample.onUpdate) {
    state.update.push((run) => {
      const next = objectFor(run).onUpdate!(run.self, argument);
      if (typeof next === "string") run.self.goto(next);
    });
  }
}
