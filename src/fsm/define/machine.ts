import type { Code, Declared, Declaring, MachineDefinition, Names, NamesOf, Triggers, Values } from "../types.js";
import { compile } from "./compile.js";
import type { Model } from "./model.js";
import type { Problem } from "./problems.js";

interface CodeNames<A, B, J> {
  action: A;
  behaviour: B;
  task: J;
}

/** A checked definition with its code. It holds no instance, so any number of populations can share it. */
export class Machine<
  N extends Names = Names,
  A extends string = string,
  B extends string = string,
  J extends string = string,
> {
  /** Carries the machine's names for the type checker. It has no value at run time. */
  declare readonly names?: N & CodeNames<A, B, J>;
  /** The definition's `id`. */
  readonly id: string;
  /** Likely mistakes that do not stop it from running, such as a state that nothing leads to. */
  readonly warnings: Problem[];
  /** @internal */
  readonly model: Model;
  /** @internal */
  readonly code: Code;

  /** @internal */
  constructor(
    /** The definition that it was made from. */
    readonly definition: MachineDefinition,
    code: Code,
  ) {
    ({ model: this.model, warnings: this.warnings } = compile(definition, code));
    this.id = this.model.id;
    this.code = code;
  }
}

/**
 * Checks a definition against its code, and returns a machine that populations can run.
 * ```ts
 * const door = defineMachine({
 *   id: "door",
 *   triggers: ["use"],
 *   states: { shut: { transitions: [{ to: "open", on: "use" }] }, open: { enter: ["creak"] } },
 * }, { actions: { creak: (self) => console.log(self.id) } });
 * ```
 * Throws a `DefinitionError` that lists every problem.
 */
export function defineMachine<
  S extends string,
  P extends Values = Record<never, never>,
  const T extends Triggers = [],
  U extends Values = Record<never, never>,
  A extends string = never,
  B extends string = never,
  // Stays `never` for a definition of type `any`, such as parsed JSON, whose names are then left unchecked.
  Id extends string = never,
  J extends string = never,
>(
  definition: { id: Id } & Declaring<S, P, T, U, Declared<S, P, T, U>, A, B, J>,
  code?: Code<[NoInfer<Id>] extends [never] ? Names : Declared<S, P, T, U>, A, B, J>,
): [Id] extends [never] ? Machine : Machine<NamesOf<S, P, T, U>, A, B, J>;
export function defineMachine(definition: unknown, code: object = {}): unknown {
  return new Machine(definition as MachineDefinition, code);
}
