/* eslint-disable @typescript-eslint/no-explicit-any -- owners and arguments are the host's own types */

import type { Vocabulary } from "./expression/vocabulary.js";

/** A number, a boolean or text. */
export type Scalar = number | boolean | string;

/** What a list or a map holds: a scalar, or a flat record of them. */
export type Element = Scalar | { [field: string]: Scalar };

/** What a param, a tuning value or a trigger's field holds. A list is an array, and a map is an object. */
export type Value = Scalar | Element[] | { [key: string]: Element };

/** The names that a machine declares. They make a misspelling a compile error; by default any name is accepted. */
export interface Names {
  /** The names of its states. */
  state: string;
  /** The names of its triggers. */
  trigger: string;
  /** The type of each param. */
  params: Record<string, Value>;
  /** The type of each tuning value. */
  tuning: Record<string, Value>;
  /** What each trigger may be fired with. */
  fields?: Record<string, Partial<Record<string, Value>>>;
  /** Each field under a name such as `hit.damage`. */
  fieldValues?: object;
}

export type Fields<N extends Names, T extends string> = (N["fields"] & {})[T];

/** What `get` reads: params, and the fields of triggers. */
export type Readable<N extends Names> = N["params"] & N["fieldValues"] & {};

/** The instance that an action, guard or behaviour is running for. It is reused: do not keep it. */
export interface Self<N extends Names = Names, Owner = any> {
  /** The instance's id in its population. */
  readonly id: number;
  /** The value that the instance was spawned with. In a game it is an `Actor`. */
  readonly owner: Owner;
  /** Reads a param, or a trigger's field such as `hit.damage`. */
  get<K extends keyof Readable<N>>(param: K): Readable<N>[K];
  /** Writes a param. Throws if the value is of the wrong type or NaN. */
  set<K extends keyof N["params"]>(param: K, value: N["params"][K]): void;
  /** Reads a tuning value. */
  tuning<K extends keyof N["tuning"]>(name: K): N["tuning"][K];
  /** Writes a tuning value, for all instances of the population. */
  tune<K extends keyof N["tuning"]>(name: K, value: N["tuning"][K]): void;
  /** Fires a trigger on this instance, for its next step. A field that is left out has its default. */
  fire<T extends N["trigger"]>(trigger: T, fields?: Fields<N, T>): void;
  /** Goes to a state once the running actions have finished. It does nothing if the state is then active. */
  goto(state: N["state"]): void;
  /** Whether a state is active. */
  in(state: N["state"]): boolean;
  /** The names of the active leaves, in document order. */
  states(): N["state"][];
  /** The state that was active before `state`, which is the first active leaf by default. */
  previous(state?: N["state"]): N["state"] | undefined;
  /** The seconds spent in `state`, or 0 if it is not active. By default, in the first active leaf. */
  timeIn(state?: N["state"]): number;
  /** The next number in [0, 1) from this instance's own stream. */
  random(): number;
  /** Removes this instance once the running actions have finished. */
  despawn(): void;
}

/**
 * `string` is taken as it is written, and `text` is an expression. `name` is text if it reads as such an expression, and
 * else as it is written. `reference` may be a number too, and `recipients` a list of numbers. `values` is a map of
 * expressions, and `amounts` gives pairs of a path such as `bag.sword` and a number.
 */
export type Argument =
  "number" | "boolean" | "string" | "text" | "name" | "reference" | "recipients" | "values" | "amounts";

/** The form of a checked action's argument. A field whose type ends in `?` may be left out. */
export type Shape = "nothing" | Argument | Readonly<Record<string, Argument | `${Argument}?`>>;

export type ActionFunction<N extends Names = Names> = (self: Self<N>, argument: any) => void;
/** An action: a function that gets its argument as written, or an object whose argument is checked at load. */
export type Action<N extends Names = Names> =
  | ActionFunction<N>
  | {
      /** The form of its argument, whose numbers and booleans may be written as expressions. */
      takes: Shape;
      /** Gets the argument with its expressions evaluated. */
      run: ActionFunction<N>;
    };
/** A function that a condition can call, such as `canSee(200)`. It gets the values of the call's arguments. */
export type Guard<N extends Names = Names> = (self: Self<N>, ...values: any[]) => boolean;

/**
 * A state written as code. Each method gets the argument written in the definition, and runs after the matching action
 * list.
 */
export interface Behaviour<N extends Names = Names> {
  /** Runs when the state is entered. */
  onEnter?(self: Self<N>, argument: any): void;
  /** Runs in every step. Return a state's name to go to it. */
  onUpdate?(self: Self<N>, argument: any): N["state"] | void;
  /** Runs in every physics pass. */
  onPhysics?(self: Self<N>, argument: any): void;
  /** Runs when the state is left. */
  onExit?(self: Self<N>, argument: any): void;
}

/** @inline */
export interface TaskInput<N extends Names = Names, Owner = any> {
  /** A copy, as of the end of the step in which the state was entered. */
  params: Readable<N>;
  owner: Owner;
  /** Aborted when the state is left. */
  signal: AbortSignal;
}

/** Work that takes time. Its result gives the fields of the trigger that it fires. */
export type Task<N extends Names = Names> = (input: TaskInput<N>) => unknown;

/** Who is sent a param: its player's own client, all who see the entity, or the whole room. */
export type SyncScope = "owner" | "view" | "room";

/** The code that a definition refers to by name. */
export interface Code<
  N extends Names = Names,
  A extends string = string,
  B extends string = string,
  J extends string = string,
> {
  /** What action lists may call. */
  actions?: { [K in A]: Action<N> };
  /** What conditions may call. */
  guards?: Record<string, Guard<N>>;
  /** What a state's `behaviour` may name. All instances share an object; a class gives each its own. */
  behaviours?: { [K in B]: Behaviour<N> | (new () => Behaviour<N>) };
  /** What a state's `invoke` may start. */
  tasks?: { [K in J]: Task<N> };
  /** @internal */
  vocabulary?: Vocabulary;
}

/** `name`, or `{ name: argument }`. */
type CallDefinition<Name extends string> = Name extends string ? Name | { [K in Name]: unknown } : never;

/** The text of an expression, where there is a value for it to give. */
type Expression<V> = [NonNullable<V>] extends [never] ? never : string;

type Time<N extends Names> =
  `${number}${string}s` | `${number}s` | `${string}..${string}` | keyof Readable<N> | keyof N["tuning"];

/** A value as a definition has it, in which text is an expression. */
type Written = Scalar | readonly Element[] | Readonly<Record<string, Element>>;

/** An element of a param, such as `bag.sword` or `deck[0]`. */
type Path<N extends Names> = `${keyof N["params"] & string}${"." | "["}${string}`;

export type ActionList<N extends Names, A extends string> = readonly (
  | CallDefinition<A>
  | { set: { [K in keyof N["params"] | Path<N>]?: Written } }
  | { add: { [K in keyof N["params"]]?: Written } }
  | { remove: { [K in keyof N["params"]]?: Written } }
  | { clear: keyof N["params"] | readonly (keyof N["params"])[] }
  | {
      fire:
        | N["trigger"]
        | { [T in N["trigger"]]?: { [K in keyof Fields<N, T>]?: Fields<N, T>[K] | Expression<Fields<N, T>[K]> } };
    }
  | { goto: N["state"] }
  | ((self: Self<N>) => void)
  | "inherited"
)[];

export interface TransitionDefinition<N extends Names = Names, A extends string = string> {
  on?: N["trigger"];
  when?: string | boolean | ((self: Self<N>) => boolean);
  after?: Time<N>;
  cooldown?: Time<N>;
  to?: N["state"] | { [K in N["state"]]?: number | string };
  best?: { [K in N["state"]]?: number | string };
  push?: N["state"];
  pop?: boolean;
  revert?: boolean;
  do?: ActionList<N, A>;
  reenter?: boolean;
  history?: "shallow" | "deep";
}

export interface StateBody<N extends Names, A extends string, B extends string, J extends string> {
  initial?: N["state"];
  enter?: ActionList<N, A>;
  update?: ActionList<N, A>;
  physics?: ActionList<N, A>;
  exit?: ActionList<N, A>;
  any?: readonly (TransitionDefinition<N, A> | "inherited")[];
  transitions?: readonly (TransitionDefinition<N, A> | "inherited")[];
  instant?: boolean;
  behaviour?: CallDefinition<B>;
  invoke?: J | { task: J; done?: N["trigger"]; error?: N["trigger"] };
}

/** State names are inferred from the keys of `states` and `regions` alone; `Body` only checks against them. */
type Tree<S extends string, Body> = Body & {
  states?: { [K in S]?: Tree<S, Body> | null };
  regions?: { [K in S]?: Tree<S, Body> | null };
};

type WrittenTime = `${number}${"" | " "}${"s" | "ms"}`;
/** The intersection keeps the compiler from widening a time to any string. */
type ScalarDeclaration = number | boolean | WrittenTime | (string & {});
type TextDeclaration = { text: string; max?: number };
type ElementDeclaration = "number" | "boolean" | "text" | Readonly<Record<string, ScalarDeclaration | TextDeclaration>>;

/** A starting value, or the declaration of text with a limit, a list or a map. */
type Declaration =
  | ScalarDeclaration
  | TextDeclaration
  | { list: ElementDeclaration; initial?: readonly Element[]; max?: number; last?: number }
  | { map: ElementDeclaration; key?: "text" | "number"; initial?: Readonly<Record<string, Element>>; max?: number };

export type Values = Readonly<Record<string, Declaration>>;
export type Triggers = readonly (string | Readonly<Record<string, string | Values>>)[];

/** A string whose letters are not known may be a time or text. */
type ScalarOf<D> = D extends boolean
  ? boolean
  : D extends number | WrittenTime
    ? number
    : string extends D
      ? any
      : string;
type ElementOf<D> = D extends "number"
  ? number
  : D extends "boolean"
    ? boolean
    : D extends string
      ? string
      : { -readonly [K in keyof D]: ScalarOf<D[K]> };
type ValueOf<D> = D extends { list: infer E }
  ? ElementOf<E>[]
  : D extends { map: infer E }
    ? Record<string, ElementOf<E>>
    : ScalarOf<D>;

export type Widen<V> = { -readonly [K in keyof V]: 0 extends 1 & V[K] ? any : ValueOf<V[K]> };
type TriggerName<T> = T extends string ? T : keyof T & string;

type None = Record<never, never>;
type FieldsOf<T> = T extends string ? None : T[keyof T] extends string ? None : Widen<T[keyof T]>;
type Optional<F> = [keyof F] extends [never] ? Record<string, never> : Partial<F>;
/** A pair of a name such as `hit.damage` and its type, for each field. */
type FieldEntry<T> = T extends unknown
  ? { [K in keyof FieldsOf<T> & string]: [`${TriggerName<T> & string}.${K}`, FieldsOf<T>[K]] }[keyof FieldsOf<T> &
      string]
  : never;

export interface NamesOf<S extends string, P, T extends Triggers, U> {
  state: S;
  trigger: TriggerName<T[number]>;
  params: Widen<P>;
  tuning: Widen<U>;
  fields?: string extends TriggerName<T[number]>
    ? Names["fields"]
    : { [Item in T[number] as TriggerName<Item>]: Optional<FieldsOf<Item>> };
  fieldValues?: string extends TriggerName<T[number]>
    ? object
    : { [Entry in FieldEntry<T[number]> as Entry[0]]: Entry[1] };
}

/** `NamesOf` with inference turned off, so that using a name does not count as declaring it. */
export type Declared<S extends string, P, T extends Triggers, U> = NamesOf<
  NoInfer<S>,
  NoInfer<P>,
  NoInfer<T>,
  NoInfer<U>
>;

/** A definition that declares states `S`, params `P`, triggers `T` and tuning `U`, and may use the names `N`. */
export type Declaring<
  S extends string,
  P,
  T,
  U,
  N extends Names,
  A extends string,
  B extends string,
  J extends string,
> = {
  params?: P;
  triggers?: T;
  tuning?: U;
  sync?: { [K in keyof N["params"]]?: SyncScope };
  saved?: readonly (keyof N["params"])[];
} & Tree<S, StateBody<N, NoInfer<A>, NoInfer<B>, NoInfer<J>>>;

/** A machine with no names checked at compile time, such as one read from a file. */
export type MachineDefinition = {
  /** The machine's name, which no state may share. */
  id: string;
} & Declaring<string, Values, Triggers, Values, Names, string, string, string>;

/** One change of an instance's states, as `onTransition` reports it. */
export interface TransitionEvent<N extends Names = Names> {
  /** The instance's id. */
  id: number;
  /** The population's tick when it happened. */
  tick: number;
  /** The first leaf that was left. */
  from: N["state"];
  /** The first leaf that was entered. */
  to: N["state"];
  /** Every state that was left, in order. */
  exited: N["state"][];
  /** Every state that was entered, in order. */
  entered: N["state"][];
  /** Why it happened, for people to read, such as `distance (180) < sight (200)`. */
  reason: string;
  /** Where the transition is written; absent for a `goto`. */
  transition?: {
    /** The state that lists it. */
    state: N["state"];
    /** The list that it is in. */
    list: "any" | "transitions";
    /** Its position in that list, from 0. */
    index: number;
  };
  /** The params and tuning that it read, as they were when it was chosen. */
  values: Record<string, Value>;
}

/** One change of a param, as `onParam` reports it. */
export interface ParamEvent<N extends Names = Names> {
  /** The instance's id. */
  id: number;
  /** The population's tick when it happened. */
  tick: number;
  /** The param's name. */
  param: keyof N["params"];
  /** Its old value. */
  from: Value;
  /** Its new value. */
  to: Value;
}

/** Why an instance was frozen: its code threw, it set a param to NaN, or it moved too often in one step. */
export interface Fault {
  /** The instance's id. */
  id: number;
  /** The population's tick when it happened. */
  tick: number;
  /** The machine's id. */
  machine: string;
  /** The state that was running. */
  state: string;
  /** That step's moves, such as `idle -> decide`. */
  moves: string[];
  /** What was thrown. */
  error: unknown;
  /** All of the above on one line. */
  message: string;
}

/** Something that an instance asked for and did not get, because a limit was in the way. */
export interface Warning {
  /** The instance's id. */
  id: number;
  /** The population's tick when it happened. */
  tick: number;
  /** The machine's id. */
  machine: string;
  /** What was left undone, with the name of the param or the text of the expression. */
  message: string;
}

/** A task that rejected, or that gave a field of the wrong type. */
export interface TaskError {
  /** The instance's id. */
  id: number;
  /** The population's tick when it failed. */
  tick: number;
  /** The machine's id. */
  machine: string;
  /** The state that invoked it. */
  state: string;
  /** The task's name. */
  task: string;
  /** What it rejected with. */
  error: unknown;
  /** All of the above on one line. */
  message: string;
}
