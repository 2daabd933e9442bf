import type { Action, Behaviour, Code, Guard, Task } from "../types.js";
import type { Vocabulary } from "../expression/vocabulary.js";
import { emptyOf } from "../values/data-map.js";
import { entriesOf, FORMS, isRaw, type Keys, LIMITS, type Raw, typeOf } from "./grammar.js";
import { Model, type State, type Trigger, type Variable } from "./model.js";
import { DefinitionError, Mistake, type Problem, quote, type Site, unknownName } from "./problems.js";

/** The state shared while one definition is compiled: its names, its code, and the problems found so far. */
export class Context {
  readonly model = new Model();
  readonly problems: Problem[] = [];
  readonly actions: Map<string, Action>;
  readonly guards: Map<string, Guard>;
  readonly behaviours: Map<string, Behaviour | (new () => Behaviour)>;
  readonly tasks: Map<string, Task>;
  readonly vocabulary: Vocabulary | undefined;
  readonly used = new Set<Variable | Trigger>();
  readonly cooldownCounts = new Map<string, number>();
  readonly gotos: { from: State; to: State }[] = [];
  /** Whether the machine calls code that could read any value or go to any state. */
  callsUncheckedCode = false;
  guardCalls = 0;
  /**
   * Set while an action is compiled. Only actions may call `random`, since a condition is evaluated any number of
   * times.
   */
  isInAction = false;
  current: State | undefined;
  /** Collects the values read by the transition being compiled. */
  reads = new Set<Variable>();

  /** The location that is being compiled. */
  site: Site = [{}];

  constructor(code: Code) {
    this.vocabulary = code.vocabulary;
    this.actions = new Map(Object.entries(code.actions ?? {}));
    this.guards = new Map(Object.entries(code.guards ?? {}));
    this.behaviours = new Map(Object.entries(code.behaviours ?? {}));
    this.tasks = new Map(Object.entries(code.tasks ?? {}));
  }

  report(site: Site, message: string, remedy: string, severity: Problem["severity"] = "error"): void {
    const state = this.current?.parent ? this.current.name : undefined;
    if (severity === "warning" && this.problems.length >= LIMITS.problems) return;
    this.problems.push({ severity, message, remedy, state, site });
    if (severity === "error" && this.problems.length >= LIMITS.problems) {
      this.refuse(site, `Stopped after ${LIMITS.problems} problems.`, "Mend these first.");
    }
  }

  /** Stops compiling at once, for input that is past a limit. */
  refuse(site: Site, message: string, remedy: string): never {
    throw new DefinitionError([...this.problems, { severity: "error", message, remedy, site }]);
  }

  /** Runs `read`. A `Mistake` that it throws is reported at `site`, and compiling goes on. */
  attempt<T>(site: Site, read: () => T): T | undefined {
    const outer = this.site;
    this.site = site;
    try {
      return read();
    } catch (error) {
      if (!(error instanceof Mistake)) throw error;
      this.report(site, error.message, error.remedy);
      return undefined;
    } finally {
      this.site = outer;
    }
  }

  /** The known keys of `raw` that have the right form; the others are reported. */
  keys<K extends Keys>(raw: Raw, table: K): { [Key in keyof K]?: unknown } {
    const valid: Raw = {};
    for (const [key, value] of entriesOf(raw)) {
      this.attempt([raw, key], () => {
        if (!Object.hasOwn(table, key)) throw unknownName("key", key, Object.keys(table));
        const { types, expected } = FORMS[table[key][0]];
        const emptyIsFine = !types.includes("string") && !types.includes("boolean");
        if (value === undefined || (value === null && emptyIsFine)) return;
        if (!types.includes(typeOf(value))) throw new Mistake(`${quote(key)} is ${quote(value)}.`, `Give ${expected}.`);
        valid[key] = value;
      });
    }
    return valid;
  }

  read(name: string): Variable | undefined {
    const variable = this.model.params.get(name) ?? this.model.tuning.get(name);
    if (variable) {
      this.used.add(variable);
      this.reads.add(variable);
    }
    return variable;
  }

  /** Declares an input where it is first read. Undefined if the host has no such thing. */
  input(name: string, form: string, names: string[]): Variable | undefined {
    const known = this.read(name);
    const input = known ? undefined : this.vocabulary?.input(form, names);
    if (!input) return known;
    const { model } = this;
    const { type, shared } = input;
    const variable = model.addVariable(name, shared ? "tuning" : "param", { type, initial: emptyOf(type) });
    variable.isInput = true;
    model.inputs.push({ variable, form, names, site: this.site });
    return this.read(name);
  }

  /** Looks up a param that an action may set. */
  param(name: string): Variable {
    const { params, tuning } = this.model;
    if (tuning.has(name)) throw new Mistake(`${quote(name)} is tuning, which all instances share.`, "Make it a param.");
    const param = params.get(name);
    if (!param) throw unknownName("param", name, params.keys(), "Declare it under params.");
    if (param.isField) throw new Mistake(`${quote(name)} is a field, which only a firing sets.`, "Copy it to a param.");
    this.used.add(param);
    return param;
  }

  variableNames(): string[] {
    return [...this.model.params.keys(), ...this.model.tuning.keys()];
  }

  state(name: unknown): State {
    const state = this.model.statesByName.get(name as string);
    if (!state) throw unknownName("state", name, this.model.statesByName.keys());
    return state;
  }

  trigger(name: unknown): Trigger {
    const trigger = this.model.triggers.get(name as string);
    if (!trigger) throw unknownName("trigger", name, this.model.triggers.keys(), "Declare it under triggers.");
    this.used.add(trigger);
    return trigger;
  }
}

/** Splits `name` or `{ name: argument }`. */
export function splitCall(call: unknown, what: string): [name: string, argument: unknown] {
  if (typeof call === "string") return [call, undefined];
  const entries = isRaw(call) ? Object.entries(call) : [];
  if (entries.length === 1) return entries[0];
  throw new Mistake(`${quote(call)} is not one ${what}.`, "Write name or { name: argument }, one to an item.");
}
