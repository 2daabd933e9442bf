import { isIdentifier, LIMITS, quote } from "../../fsm/internal.js";
import { SENSES } from "../../world/internal.js";
import { type Controller, type Group, groupsIn, type Layer, type Parameter, type State } from "./model.js";
import type { ImportWarnings } from "./notes.js";

/** Leaves space for the number that is added to a duplicate name. */
const MAX_STEM_LENGTH = LIMITS.nameLength - 6;

/** Gives out names that are each used once. */
class Namespace {
  readonly taken = new Set<string>();

  constructor(private readonly separator: string) {}

  take(wanted: string): string {
    let name = wanted.length > LIMITS.nameLength ? wanted.slice(0, MAX_STEM_LENGTH) : wanted;
    for (let count = 2; this.taken.has(name); count++) name = wanted.slice(0, MAX_STEM_LENGTH) + this.separator + count;
    this.taken.add(name);
    return name;
  }
}

/** What each part of a controller is called in the machine. Whatever can keep its name does, and states come first. */
export class NameTable {
  readonly id: string;
  private readonly names = new Map<State | Group | Parameter, string>();
  private readonly states = new Namespace(" ");
  private readonly values = new Namespace("_");
  private readonly triggers = new Namespace(" ");

  /** `isParam` says which parameters must be named in conditions. */
  constructor(
    { name, layers, parameters }: Controller,
    isParam: (parameter: Parameter) => boolean,
    private readonly notes: ImportWarnings,
  ) {
    this.nameStates(layers);
    for (const group of layers.flatMap(({ root }) => groupsIn(root))) {
      if (group.entry.branches.length === 0 && !layers.some(({ root }) => root === group)) continue;
      this.give(
        group,
        this.isUnusedStateName(group.name) ? group.name : `${asStateName(group.name)} states`.trim(),
        this.states,
      );
    }
    this.id = this.states.take(this.isUnusedStateName(name) ? name : `${asStateName(name)} controller`.trim());

    const params = parameters.filter(isParam);
    for (const param of params.filter(keepsName)) this.give(param, param.name, this.values);
    for (const param of params.filter((param) => !keepsName(param)))
      this.give(param, asIdentifier(param.name), this.values);
    for (const param of params) if (isSense(this.of(param))) notes.add("sense", quote(this.of(param)));
    for (const trigger of parameters.filter((parameter) => !isParam(parameter)))
      this.give(trigger, isStateName(trigger.name) ? trigger.name : asIdentifier(trigger.name), this.triggers);
  }

  of(part: State | Group | Parameter): string {
    return this.names.get(part)!;
  }

  /** For a state that the import adds. */
  newState(wanted: string): string {
    return this.states.take(asStateName(wanted));
  }

  /** For a param or tuning value that the import adds. */
  newValue(wanted: string): string {
    return this.values.take(asIdentifier(wanted));
  }

  /** A state that cannot keep its name gets its path, which `Animator.Play` takes too. */
  private nameStates(layers: Layer[]): void {
    for (const { states } of layers) {
      const counts = new Map<string, number>();
      for (const { name } of states) counts.set(name, (counts.get(name) ?? 0) + 1);
      for (const state of states) {
        const keeps = counts.get(state.name) === 1 && this.isUnusedStateName(state.name);
        this.give(state, keeps ? state.name : asStateName(state.path), this.states);
      }
    }
  }

  private isUnusedStateName(name: string): boolean {
    return isStateName(name) && !this.states.taken.has(name);
  }

  private give(part: State | Group | Parameter, wanted: string, namespace: Namespace): void {
    const name = namespace.take(wanted);
    this.names.set(part, name);
    if (name !== part.name) this.notes.add("renamed", `${JSON.stringify(part.name)} is ${JSON.stringify(name)}`);
  }
}

/** Whether it is a sense in every game. */
function isSense(name: string): boolean {
  return Object.hasOwn(SENSES, name) && !SENSES[name].needs;
}

/** A sense's name is kept only with the sense's type. */
function keepsName({ name, type }: Parameter): boolean {
  return isIdentifier(name) && (!isSense(name) || SENSES[name].type === type);
}

/** `<<` would merge maps in YAML. */
function isStateName(name: string): boolean {
  return name === asStateName(name) && !/^(\d*|<<)$/.test(name);
}

/** Replaces the characters that a file or `in("…")` could not hold. */
function asStateName(name: string): string {
  return name.replace(/[\p{Cc}\p{Zl}\p{Zp}\u00a0\\]/gu, " ").replaceAll('"', "'");
}

/** "Vel Y" becomes VelY, and "2nd hit" becomes _2ndHit. */
function asIdentifier(name: string): string {
  const joined = name.replace(/[^\p{ID_Continue}]+(\p{ID_Continue}?)/gu, (_, next: string) => next.toUpperCase());
  return isIdentifier(joined) && !isSense(joined) ? joined : `_${joined}`;
}
