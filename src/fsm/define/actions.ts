import { readerOf } from "../expression/formula.js";
import { variableNode } from "../expression/node.js";
import { parseExpression } from "../expression/parse.js";
import type { Run } from "../run/run.js";
import type { ActionFunction, Behaviour } from "../types.js";
import { excessOf, trimmed } from "../values/limits.js";
import type { Datum } from "../values/types.js";
import { compileArgument, MISSING } from "./arguments.js";
import { CHANGES } from "./changes.js";
import { type Context, splitCall } from "./context.js";
import { entriesOf, isRaw } from "./grammar.js";
import { refusePromise } from "./invoke.js";
import type { Call, Effect, State } from "./model.js";
import { Mistake, quote, unknownName } from "./problems.js";

/** No action of a machine's code may have these names. It may have that of any other built-in one, and then wins. */
export const RESERVED_ACTIONS = ["set", "fire", "goto"];
export const ACTION_NAMES = [...new Set([...RESERVED_ACTIONS, ...CHANGES.keys()])];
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
  if (CHANGES.has(name) && !context.actions.has(name)) return CHANGES.get(name)!(argument, context);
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
  if (!action)
    throw unknownName("action", name, new Set([...RESERVED_ACTIONS, ...context.actions.keys(), ...CHANGES.keys()]));
  const call: Call = { name, argument, site: context.site, names: [], mistakes: new Map(), types: new Map() };
  context.model.calls.push(call);
  const what = `the action ${quote(name)}`;
  if (typeof action === "function") {
    context.callsUncheckedCode = true;
    return (run) => refusePromise(action(run.self, argument), what);
  }
  const read = compileArgument(argument, action.takes, name, call, context);
  return (run) => {
    const value = read(run);
    if (value !== MISSING) refusePromise(action.run(run.self, value), what);
  };
}

/** Where `moveTo` exists, a name such as `goTo` is a guess at it, though its spelling is nearer to `goto`. */
function isMeantAsMove(name: string, argument: unknown, { actions, model }: Context): boolean {
  if (!actions.has("moveTo") || actions.has(name)) return false;
  if (name === "goto") return isRaw(argument) || Array.isArray(argument);
  const namesState = typeof argument === "string" && model.statesByName.has(argument);
  return /^(walk|run|fly|travel|navigate)_?to/i.test(name) || (/^go_?to/i.test(name) && !namesState);
}

function compileFire(call: unknown, context: Context): Effect {
  const [name, given] = isRaw(call) ? splitCall(call, "trigger") : [call, undefined];
  const trigger = context.trigger(name);
  const written = given ?? {};
  if (!isRaw(written))
    throw new Mistake(`The fields of ${trigger.name} are ${quote(written)}.`, "Write { field: value }.");
  const readers = entriesOf(written).map(([key, value]) => {
    const field = trigger.fields?.get(key);
    if (!field) {
      const otherwise = `Declare it, as in { ${trigger.name}: { ${key}: 0 } }.`;
      throw unknownName(`field of ${trigger.name}`, key, trigger.fields?.keys() ?? [], otherwise);
    }
    if (value === Infinity || value === -Infinity)
      throw new Mistake(`${quote(field.name)} is not finite.`, "Give a plain number.");
    const change = { action: "set" as const, target: variableNode(field) };
    return { field, read: readerOf(parseExpression(value, field.type, context, { change }), context.model) };
  });
  if (!trigger.fields) return (run) => run.store.fire(run.id, trigger);

  const values: Datum[] = [];
  return (run) => {
    for (let i = 0; i < readers.length; i++) {
      const { field, read } = readers[i];
      const value = read(run);
      if (value === undefined) return;
      if (typeof value === "number" && !Number.isFinite(value))
        throw new RangeError(`${quote(field.name)} would be ${value}`);
      values[i] = trimmed(field.type, value);
      const excess = excessOf(field.type, values[i]);
      if (excess) return run.store.warn(run.id, `${quote(field.name)} cannot have ${excess}.`);
    }
    run.countFiring();
    const { firings } = run.store;
    firings.begin(trigger);
    for (let i = 0; i < readers.length; i++) firings.set(readers[i].field, values[i]);
    run.store.enqueue(run.id, trigger);
  };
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
