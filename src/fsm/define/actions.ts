import { execute } from "../run/program.js";
import type { Run } from "../run/run.js";
import type { ActionFunction, Behaviour, Shape } from "../types.js";
import { type Context, splitCall } from "./context.js";
import { compileFormula, evaluate } from "../expression/formula.js";
import { entriesOf, isCutAtComma, isRaw } from "./grammar.js";
import { refusePromise } from "./invoke.js";
import type { Effect, State } from "./model.js";
import { Mistake, quote, unknownName } from "./problems.js";

export const BUILT_IN_ACTIONS = ["set", "fire", "goto"];
export const STRAY_INHERITED = new Mistake(`"inherited" has no base to stand for.`, "Add extends, or remove it.");

export function compileActions(list: unknown, context: Context): Effect[] {
  const items = (list ?? []) as unknown[];
  context.isInAction = true;
  const effects = items.flatMap(
    (item, index) => context.attempt([items, index], () => compileAction(item, context)) ?? [],
  );
  context.isInAction = false;
  return effects;
}

function compileAction(item: unknown, context: Context): Effect | Effect[] {
  if (typeof item === "function") {
    context.callsUncheckedCode = true;
    return (run) => refusePromise((item as ActionFunction)(run.self, undefined), "an action");
  }
  const [name, argument] = splitCall(item, "action");
  if (name === "inherited") throw STRAY_INHERITED;
  if (name === "set") return compileSet(argument, context);
  if (name === "fire") return compileFire(argument, context);
  if (isMeantAsMove(name, argument, context)) {
    const message = name === "goto" ? `"goto" goes to a state, not to a point.` : `Unknown action ${quote(name)}.`;
    throw new Mistake(message, "To go to a point, write { moveTo: { x: …, y: …, speed: … } }.");
  }
  if (name === "goto") {
    const state = context.state(argument);
    context.gotos.push({ from: context.current!, to: state });
    return (run) => run.requestGoto(state);
  }

  const action = context.actions.get(name);
  if (!action && /:\S/.test(name)) throw new Mistake(`Unknown action ${quote(name)}.`, "Put a space after the colon.");
  if (!action) throw unknownName("action", name, [...BUILT_IN_ACTIONS, ...context.actions.keys()]);
  context.model.calls.push({ name, argument, site: context.site, names: [], booleans: [] });
  const what = `the action ${quote(name)}`;
  if (typeof action === "function") {
    context.callsUncheckedCode = true;
    return (run) => refusePromise(action(run.self, argument), what);
  }
  const read = compileArgument(argument, action.takes, name, context);
  return (run) => refusePromise(action.run(run.self, read(run)), what);
}

/** Where `moveTo` exists, a name such as `goTo` is a guess at it, though its spelling is nearer to `goto`. */
function isMeantAsMove(name: string, argument: unknown, { actions, model }: Context): boolean {
  if (!actions.has("moveTo") || actions.has(name)) return false;
  if (name === "goto") return isRaw(argument) || Array.isArray(argument);
  const namesState = typeof argument === "string" && model.statesByName.has(argument);
  return /^(walk|run|fly|travel|navigate)_?to/i.test(name) || (/^go_?to/i.test(name) && !namesState);
}

function compileSet(assignments: unknown, context: Context): Effect[] {
  if (!isRaw(assignments)) throw new Mistake(`"set" is ${quote(assignments)}.`, "Write { set: { hp: hp - 1 } }.");
  const compile = (name: string): Effect => {
    const param = context.param(name);
    param.isAssigned = true;
    const { start, operand } = compileFormula(assignments[name], param.boolean ? "boolean" : "number", context);
    return (run) => {
      execute(start, run);
      run.store.write(run.id, param, run.read(operand));
    };
  };
  return entriesOf(assignments).flatMap(([name]) => context.attempt([assignments, name], () => compile(name)) ?? []);
}

function compileFire(call: unknown, context: Context): Effect {
  const [name, given] = isRaw(call) ? splitCall(call, "trigger") : [call, undefined];
  const trigger = context.trigger(name);
  const written = given ?? {};
  if (!isRaw(written))
    throw new Mistake(`The fields of ${trigger.name} are ${quote(written)}.`, "Write { field: value }.");
  const formulas = entriesOf(written).map(([key, value]) => {
    const field = trigger.fields?.get(key);
    if (!field) {
      const otherwise = `Declare it, as in { ${trigger.name}: { ${key}: 0 } }.`;
      throw unknownName(`field of ${trigger.name}`, key, trigger.fields?.keys() ?? [], otherwise);
    }
    if (value === Infinity || value === -Infinity)
      throw new Mistake(`${quote(field.name)} is not finite.`, "Give a plain number.");
    return { field, ...compileFormula(value, field.boolean ? "boolean" : "number", context) };
  });
  if (!trigger.fields) return (run) => run.store.fire(run.id, trigger);

  return (run) => {
    for (const { field, start, operand } of formulas) {
      execute(start, run);
      if (!Number.isFinite(run.read(operand)))
        throw new RangeError(`${quote(field.name)} would be ${run.read(operand)}`);
    }
    run.countFiring();
    const { firings } = run.store;
    const at = run.store.enqueue(run.id, trigger);
    for (const { field, operand } of formulas) firings.values[at + field.operand] = run.read(operand);
  };
}

function compileArgument(argument: unknown, shape: Shape, name: string, context: Context): (run: Run) => unknown {
  const given = argument !== undefined && argument !== null;
  if (shape === "nothing") {
    if (given) throw new Mistake(`${quote(name)} takes no argument.`, `Write just ${name}.`);
    return () => undefined;
  }
  if (typeof shape === "string") {
    if (!given || (shape === "string" && typeof argument !== "string")) {
      const wanted = shape === "reference" ? "name or a ref" : shape === "values" ? "map of values" : shape;
      throw new Mistake(`${quote(name)} needs a ${wanted}.`, `Write { ${name}: <${wanted}> }.`);
    }
    if (shape === "string") return () => argument;
    if (shape === "reference") return compileReference(argument, context);
    if (shape === "values") return compileValues(argument, name, context);
    const formula = compileFormula(argument, shape, context);
    return (run) => evaluate(formula, run);
  }

  const fields = given ? argument : {};
  const keys = Object.keys(shape);
  if (!isRaw(fields))
    throw new Mistake(`${quote(name)} takes fields.`, `Write { ${name}: { ${keys.join(": …, ")}: … } }.`);
  for (const key of entriesOf(fields)
    .map(([key]) => key)
    .filter((key) => !keys.includes(key))) {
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

function compileReference(argument: unknown, context: Context): (run: Run) => unknown {
  try {
    const formula = compileFormula(argument, "number", context);
    return (run) => evaluate(formula, run);
  } catch (error) {
    if (!(error instanceof Mistake) || typeof argument !== "string" || isCutAtComma(argument)) throw error;
    context.model.calls.at(-1)!.names.push(argument);
    return () => argument;
  }
}

function compileValues(argument: unknown, name: string, context: Context): (run: Run) => unknown {
  if (!isRaw(argument)) throw new Mistake(`${quote(name)} is ${quote(argument)}.`, "Write { name: value }.");
  const formulas = entriesOf(argument).map(([key, value]) => [key, compileFormula(value, "any", context)] as const);
  for (const [key, { boolean }] of formulas) if (boolean) context.model.calls.at(-1)!.booleans.push(argument[key]);
  return (run) => Object.fromEntries(formulas.map(([key, formula]) => [key, evaluate(formula, run)]));
}

/** Appends a behaviour's methods to the state's action lists. */
export function compileBehaviour(written: unknown, state: State, context: Context): void {
  const [name, argument] = splitCall(written, "behaviour");
  const behaviour = context.behaviours.get(name);
  if (!behaviour) throw unknownName("behaviour", name, context.behaviours.keys(), "Register it under behaviours.");
  context.callsUncheckedCode = true;

  const sample = typeof behaviour === "function" ? new behaviour() : behaviour;
  let objectFor: (run: Run) => Behaviour = () => sample;
  if (typeof behaviour === "function") {
    const odd = Object.entries(sample).find(([, value]) => typeof value === "object" || value === undefined);
    if (odd) {
      const remedy = "Keep only numbers, booleans and strings in fields, so that snapshots can hold them.";
      throw new Mistake(`The field ${quote(odd[0])} of behaviour ${quote(name)} is ${quote(odd[1])}.`, remedy);
    }
    state.behaviourClass = behaviour;
    state.behaviourName = name;
    objectFor = (run) => run.store.objects.of(run.id, state);
  }

  const what = `the behaviour ${quote(name)}`;
  const call = (method: keyof Behaviour): Effect => {
    const reason = `chosen by ${what}, in ${method}`;
    return (run) => {
      const outerReason = run.gotoReason;
      run.gotoReason = reason;
      const next = refusePromise(objectFor(run)[method]!(run.self, argument), what);
      if (method === "onUpdate" && typeof next === "string") run.self.goto(next);
      run.gotoReason = outerReason;
    };
  };
  if (sample.onEnter) state.enter.push(call("onEnter"));
  if (sample.onUpdate) state.update.push(call("onUpdate"));
  if (sample.onPhysics) state.physics.push(call("onPhysics"));
  if (sample.onExit) state.exit.push(call("onExit"));
  if (sample.onUpdate || sample.onPhysics) state.runningBehaviour = name;
}
