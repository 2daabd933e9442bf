/* eslint-disable @typescript-eslint/no-explicit-any -- owners and arguments are the host's own types */

export type Value = number | boolean;

/** The names a machine declares. They make a misspelling a compile error; by default any name goes. */
export interface Names {
  state: string;
  trigger: string;
  params: Record<string, Value>;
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
  readonly id: number;
  readonly owner: Owner;
  get<K extends keyof Readable<N>>(param: K): Readable<N>[K];
  set<K extends keyof N["params"]>(param: K, value: N["params"][K]): void;
  tuning<K extends keyof N["tuning"]>(name: K): N["tuning"][K];
  tune<K extends keyof N["tuning"]>(name: K, value: N["tuning"][K]): void;
  fire<T extends N["trigger"]>(trigger: T, fields?: Fields<N, T>): void;
  goto(state: N["state"]): void;
  in(state: N["state"]): boolean;
  states(): N["state"][];
  previous(state?: N["state"]): N["state"] | undefined;
  timeIn(state?: N["state"]): number;
  /** The next number in [0, 1) from this instance's own stream. */
  random(): number;
  despawn(): void;
}

type Scalar = "number" | "boolean" | "string";

/** `reference` is a number if it reads as an expression, and else a name. `values` is a map of expressions. */
type Argument = Scalar | "reference" | "values";

/** What an action takes. A field whose type ends in `?` may be left out. */
export type Shape = "nothing" | Argument | Readonly<Record<string, Argument | `${Argument}?`>>;

export type ActionFunction<N extends Names = Names> = (self: Self<N>, argument: any) => void;
export type Action<N extends Names = Names> = ActionFunction<N> | { takes: Shape; run: ActionFunction<N> };
export type Guard<N extends Names = Names> = (self: Self<N>, ...values: any[]) => boolean;

export interface Behaviour<N extends Names = Names> {
  onEnter?(self: Self<N>, argument: any): void;
  /** Return a state's name to go to it. */
  onUpdate?(self: Self<N>, argument: any): N["state"] | void;
  onPhysics?(self: Self<N>, argument: any): void;
  onExit?(self: Self<N>, argument: any): void;
}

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
  actions?: { [K in A]: Action<N> };
  guards?: Record<string, Guard<N>>;
  behaviours?: { [K in B]: Behaviour<N> | (new () => Behaviour<N>) };
  tasks?: { [K in J]: Task<N> };
  /** @internal Says whether a form such as `count(wolf)` or `match.round` is a value that the host keeps up to date. */
  input?: (form: string, names: string[]) => { boolean: boolean; shared: boolean } | undefined;
}

/** `name`, or `{ name: argument }`. */
type Call<Name extends string> = Name extends string ? Name | { [K in Name]: unknown } : never;

/** The text of an expression, where there is a value for it to give. */
type Expression<V> = [NonNullable<V>] extends [never] ? never : string;

type Time<N extends Names> =
  `${number}${string}s` | `${number}s` | `${string}..${string}` | keyof Readable<N> | keyof N["tuning"];

type ActionList<N extends Names, A extends string> = readonly (
  | Call<A>
  | { set: { [K in keyof N["params"]]?: Value | string } }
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

interface StateBody<N extends Names, A extends string, B extends string, J extends string> {
  initial?: N["state"];
  enter?: ActionList<N, A>;
  update?: ActionList<N, A>;
  physics?: ActionList<N, A>;
  exit?: ActionList<N, A>;
  any?: readonly (TransitionDefinition<N, A> | "inherited")[];
  transitions?: readonly (TransitionDefinition<N, A> | "inherited")[];
  instant?: boolean;
  behaviour?: Call<B>;
  invoke?: J | { task: J; done?: N["trigger"]; error?: N["trigger"] };
}

/** State names are inferred from the keys of `states` and `regions` alone; `Body` only checks against them. */
type Tree<S extends string, Body> = Body & {
  states?: { [K in S]?: Tree<S, Body> | null };
  regions?: { [K in S]?: Tree<S, Body> | null };
};

export type Values = Readonly<Record<string, Value | string>>;
export type Triggers = readonly (string | Readonly<Record<string, string | Readonly<Record<string, Value>>>>)[];

type Widen<V> = {
  -readonly [K in keyof V]: V[K] extends boolean ? boolean : V[K] extends number | string ? number : any;
};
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

/** The same names, for checking against: a use of a name must not count as declaring it. */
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
} & Tree<S, StateBody<N, NoInfer<A>, NoInfer<B>, NoInfer<J>>>;

/** A machine with no names checked at compile time, such as one read from a file. */
export type MachineDefinition = { id: string } & Declaring<
  string,
  Values,
  Triggers,
  Values,
  Names,
  string,
  string,
  string
>;

export interface TransitionEvent<N extends Names = Names> {
  id: number;
  tick: number;
  /** The first leaf left and the first leaf entered. */
  from: N["state"];
  to: N["state"];
  /** Every state left and entered, in order. */
  exited: N["state"][];
  entered: N["state"][];
  /** Such as `distance (180) < sight (200)`. */
  reason: string;
  /** Where the transition is written; absent for a `goto`. */
  transition?: { state: N["state"]; list: "any" | "transitions"; index: number };
  /** The params and tuning that it read, as they were when it was chosen. */
  values: Record<string, Value>;
}

export interface ParamEvent<N extends Names = Names> {
  id: number;
  tick: number;
  param: keyof N["params"];
  from: Value;
  to: Value;
}

export interface Fault {
  id: number;
  tick: number;
  machine: string;
  /** The state that was running. */
  state: string;
  /** That step's moves, such as `idle -> decide`. */
  moves: string[];
  error: unknown;
  /** All of the above on one line. */
  message: string;
}

export interface TaskError {
  id: number;
  tick: number;
  machine: string;
  /** The state that invoked it. */
  state: string;
  task: string;
  error: unknown;
  /** All of the above on one line. */
  message: string;
}
