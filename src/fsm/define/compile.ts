import { linkChoosing } from "../run/choose.js";
import type { Code } from "../types.js";
import { compileActions, compileBehaviour, RESERVED_ACTIONS } from "./actions.js";
import { Context } from "./context.js";
import { declare, declareSaved, declareSync } from "./declarations.js";
import { checkName, isRaw, LIMITS, MACHINE_KEYS, type Raw, STATE_KEYS } from "./grammar.js";
import { compileInvoke } from "./invoke.js";
import { layOut } from "./layout.js";
import { findInstantRings, warn } from "./lint.js";
import { type Model, State } from "./model.js";
import { DefinitionError, type Problem, quote, type Site, unknownName } from "./problems.js";
import { compileTransitions } from "./transitions.js";

type StateKeys = { [K in keyof typeof STATE_KEYS]?: unknown };
interface Written {
  raw: Raw;
  keys: StateKeys;
}

/** Checks a definition and lays it out. Throws every error at once; returns the warnings. */
export function compile(definition: unknown, code: Code): { model: Model; warnings: Problem[] } {
  const context: Context = new Context(code);
  const { model, problems } = context;
  if (!isRaw(definition)) context.refuse([{}], `${quote(definition)} is not a machine.`, "Give an id and states.");
  for (const name of RESERVED_ACTIONS.filter((name) => context.actions.has(name))) {
    context.report([definition], `The action ${quote(name)} is built in.`, "Register yours under another name.");
  }

  const keys = context.keys(definition, MACHINE_KEYS);
  if (definition.id === undefined)
    context.report([definition], "The machine has no id.", "Add one, such as id: guard.");
  model.id = (keys.id as string | undefined) ?? "machine";
  const { params = {}, tuning = {}, triggers = [] } = keys;
  const declared = declare(params as Raw, tuning as Raw, triggers as unknown[], context);
  declareSync((keys.sync ?? {}) as Raw, context);
  if (keys.saved) declareSaved(keys.saved as unknown[], context);

  // Every name must be known before any transition is read.
  const written: Written[] = [];
  const root = addState(model.id, undefined, [definition, "id"], context);
  addChildren(root, { raw: definition, keys }, 1, written, context);
  for (const state of model.states) fillState(state, written[state.index], context);

  findInstantRings(context);
  if (problems.length > 0) throw new DefinitionError(problems);
  layOut(model);
  linkChoosing(model);
  warn(declared, context);
  return { model, warnings: problems };
}

function addState(name: string, parent: State | undefined, site: Site, context: Context): State {
  const { states, statesByName } = context.model;
  if (states.length > LIMITS.states) context.refuse(site, `More than ${LIMITS.states} states.`, "Split the machine.");
  const state = new State(name, states.length, parent, site);
  context.current = state;
  context.attempt(site, () => checkName(name));
  if (statesByName.has(name)) {
    context.report(site, `The name ${quote(name)} is used twice.`, "Rename one: each state and the id need their own.");
  } else statesByName.set(name, state);
  states.push(state);
  parent?.children.push(state);
  return state;
}

function addChildren(state: State, own: Written, depth: number, written: Written[], context: Context): void {
  const { raw, keys } = own;
  written.push(own);
  if (keys.states && keys.regions) {
    context.report([raw, "regions"], "A state has both states and regions.", "Put the regions in one of its states.");
  }
  state.parallel = keys.regions !== undefined;

  for (const children of [keys.states, keys.regions].filter(isRaw)) {
    for (const name of Object.keys(children)) {
      const site: Site = [children, name];
      if (depth > LIMITS.depth) context.refuse(site, `States nest deeper than ${LIMITS.depth}.`, "Flatten them.");
      const child = addState(name, state, site, context);
      const body = children[name] ?? {};
      if (!isRaw(body))
        context.report(
          site,
          `The state is ${quote(body)}.`,
          Object.hasOwn(STATE_KEYS, name)
            ? `Indent ${name} further, under its state.`
            : "Give it keys such as enter, or nothing.",
        );
      const childRaw = isRaw(body) ? body : {};
      addChildren(child, { raw: childRaw, keys: context.keys(childRaw, STATE_KEYS) }, depth + 1, written, context);
    }
  }
  state.end = context.model.states.length;
}

function fillState(state: State, { raw, keys }: Written, context: Context): void {
  context.current = state;
  const choices = state.parallel ? [] : state.children;
  state.initial = choices.find((child) => keys.initial === undefined || child.name === keys.initial);
  if (keys.initial !== undefined && !state.initial) {
    const names = choices.map((child) => child.name);
    const { message, remedy } = unknownName("child state", keys.initial, names, "Only a state with states has one.");
    context.report([raw, "initial"], message, remedy);
  }
  state.instant = keys.instant === true;
  if (state.instant && !state.isLeaf) context.report([raw, "instant"], "Only a leaf can be instant.", "Remove it.");

  for (const list of ["enter", "update", "physics", "exit"] as const) state[list] = compileActions(keys[list], context);
  for (const list of ["any", "transitions"] as const)
    state[list] = compileTransitions(keys[list], list, state, context);
  if (keys.behaviour) context.attempt([raw, "behaviour"], () => compileBehaviour(keys.behaviour, state, context));
  if (keys.invoke) state.invoke = context.attempt([raw, "invoke"], () => compileInvoke(keys.invoke, context));
}
