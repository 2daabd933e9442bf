import { Scalar } from "yaml";
import { quote } from "../../fsm/internal.js";
import { ExitTimeValues, ExitTimes, type Guess, toMilliseconds } from "./exit-times.js";
import {
  type Controller,
  defaultOf,
  type Group,
  groupsIn,
  isGate,
  type Layer,
  type Parameter,
  type State,
  type Transition,
  triggersOf,
} from "./model.js";
import { NameTable } from "./names.js";
import type { ImportWarnings } from "./notes.js";
import { type Route, Routes, unlessIn } from "./routes.js";

/** A state as it is written. Names are keys of maps, since any text may be one. */
interface StateDefinition {
  instant?: true;
  initial?: string;
  enter?: object[];
  any?: Route[];
  transitions?: Route[];
  states?: Map<string, StateDefinition | null>;
}

/** Turns a controller into a machine's definition, as data to print. */
export class Converter {
  private readonly flags: Set<Parameter>;
  private readonly names: NameTable;
  private readonly routes: Routes;
  private readonly exitTimeValues: ExitTimeValues;
  private readonly leaves = new Map<State, StateDefinition | null>();

  constructor(
    private readonly controller: Controller,
    file: string,
    private readonly notes: ImportWarnings,
  ) {
    this.flags = findFlags(controller.layers);
    this.names = new NameTable(controller, (parameter) => this.isParam(parameter), notes);
    this.routes = new Routes(file, this.names, this.flags);
    this.exitTimeValues = new ExitTimeValues(this.names, notes);
    for (const flag of this.flags) notes.add("flag", quote(this.names.of(flag)));
  }

  convert() {
    const { names, exitTimeValues } = this;
    const { parameters, layers, playback } = this.controller;
    const regions = layers.map((layer, index) => [names.of(layer.root), this.writeLayer(layer, index)] as const);
    const params = parameters.filter((parameter) => this.isParam(parameter));
    const triggers = parameters.filter((parameter) => !this.isParam(parameter));
    return {
      id: names.id,
      params: unlessEmpty(
        new Map([
          ...params.map((param) => [names.of(param), param.initial] as const),
          ...exitTimeValues.params.map((name) => [name, 0] as const),
        ]),
      ),
      triggers: unlessEmpty(triggers.map((trigger) => new Map([[names.of(trigger), "kept"]]))),
      tuning: unlessEmpty(new Map(Array.from(exitTimeValues.guesses, ([name, guess]) => [name, writeGuess(guess)]))),
      sync: unlessEmpty(
        new Map(params.filter((param) => playback.has(param)).map((param) => [names.of(param), "view"])),
      ),
      enter: unlessEmpty(triggers.filter(({ initial }) => initial).map((trigger) => ({ fire: names.of(trigger) }))),
      ...(regions.length === 1 ? regions[0][1] : { regions: new Map(regions) }),
    };
  }

  private isParam(parameter: Parameter): boolean {
    return parameter.type !== "trigger" || this.flags.has(parameter);
  }

  /** A layer with no states still becomes a region, so that each region has its layer's index. */
  private writeLayer({ root, states, anyState }: Layer, index: number): StateDefinition | null {
    if (states.length === 0) return null;
    // An exit time depends on the current state. So the first Any State transition that has one, and all after it,
    // are copied into each state.
    const firstTimed = anyState.findIndex(({ exitTime }) => exitTime !== undefined);
    const shared = firstTimed < 0 ? anyState : anyState.slice(0, firstTimed);
    const any = shared.map((transition, i) => this.writeAny(transition, i === shared.length - 1));
    const inEach = anyState.slice(shared.length);
    for (const state of states) {
      const fromAny = inEach.filter(({ to, mayReturnToSelf }) => to !== state || mayReturnToSelf);
      this.leaves.set(state, this.writeState(state, [...fromAny, ...state.transitions], index));
    }
    const { initial, states: children } = this.writeGroup(root, this.names.of(defaultOf(root.entry)));
    if (root.entry.branches.length > 1) this.notes.add("entry", quote(root.name));
    return { initial, any: unlessEmpty(any), states: children };
  }

  /**
   * Unity skips an Any State transition to the current state unless it may return there. A machine would stop at
   * it and try no later one, so it gets a condition that excludes that state.
   */
  private writeAny(transition: Transition, isLast: boolean): Route {
    const route = this.routes.write(transition);
    if (transition.mayReturnToSelf || isGate(transition.to)) return { ...route, reenter: true };
    return isLast ? route : { ...route, when: unlessIn(route.to!, route.when) };
  }

  private writeState(state: State, transitions: Transition[], layer: number): StateDefinition | null {
    const times = new ExitTimes(state, layer, this.exitTimeValues);
    const routes = transitions.flatMap((transition): Route[] => {
      const isTimed = transition.exitTime !== undefined;
      if (isTimed && state.speed === 0) {
        this.notes.add("invalid", `one from ${quote(state.path)} whose exit time never comes at speed 0`);
        return [];
      }
      const route = this.routes.write(transition);
      if (isTimed) route.after = times.after(transition);
      if (route.to === this.names.of(state)) route.reenter = true;
      return [route];
    });
    if (routes.length === 0) return null;
    const enter = times.onEntry.size > 0 ? [{ set: times.onEntry }] : undefined;
    if (enter) this.notes.add("enter", quote(this.names.of(state)));
    return { enter, transitions: [...routes, ...times.reschedules] };
  }

  /** Transitions name leaves, so `initial` only has to lead to `start`, where the layer begins. */
  private writeGroup(group: Group, start: string): StateDefinition {
    const { names } = this;
    const junctions = this.routes.junctions.filter((junction) => junction.group === group);
    const states = new Map<string, StateDefinition | null>();
    for (const state of group.states) states.set(names.of(state), this.leaves.get(state)!);
    for (const inner of group.groups) {
      const written = this.writeGroup(inner, start);
      if (written.states!.size > 0) states.set(names.of(inner), written);
    }
    for (const { name, transitions } of junctions) states.set(name, { instant: true, transitions });

    const wanted = group.entry.branches.length > 0 ? [start, names.of(defaultOf(group.entry))] : [];
    const [initial] = wanted.flatMap((leaf) => [...states].filter((child) => holds(child, leaf)).map(([name]) => name));
    return { initial: initial === states.keys().next().value ? undefined : initial, states };
  }
}

function writeGuess({ seconds, share }: Guess): Scalar {
  const value = new Scalar(`${toMilliseconds(seconds)}s`);
  value.comment = share === 1 ? " the clip's length" : ` ${Number(share.toPrecision(4))} * the clip's length`;
  return value;
}

function holds([name, state]: [string, StateDefinition | null], leaf: string): boolean {
  return name === leaf || [...(state?.states ?? [])].some((child) => holds(child, leaf));
}

/** The triggers to write as boolean params: a machine's transition waits for one trigger, and Unity's for many. */
function findFlags(layers: Layer[]): Set<Parameter> {
  const flags = new Set<Parameter>();
  for (const { root, states, anyState } of layers) {
    const ofGates = groupsIn(root).flatMap(({ entry, exit }) => [...entry.branches, ...exit.branches]);
    for (const transition of [...anyState, ...states.flatMap(({ transitions }) => transitions), ...ofGates]) {
      const triggers = triggersOf(transition).filter((trigger) => !flags.has(trigger));
      for (const trigger of triggers.slice(1)) flags.add(trigger);
    }
  }
  return flags;
}

function unlessEmpty<T extends Iterable<unknown>>(items: T): T | undefined {
  return [...items].length > 0 ? items : undefined;
}
