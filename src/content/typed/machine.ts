import type { Names, Scalar, SyncScope } from "../../fsm/index.js";
import type { ActionList, StateBody, TransitionDefinition, Triggers, Values } from "../../fsm/internal.js";
import type { WorldShapes } from "../../world/internal.js";
import type { Flat, Get, Items, Keys, Merged } from "./names.js";

/* A machine of a game: the engine's definition, with the world's actions and without functions, since it is data. */

/** The names by which a machine reaches the rest of its game. */
export interface GameNames {
  npc: string;
  npcParam: string;
  trigger: string;
  field: string;
  team: string;
  map: string;
  action: string;
  behaviour: string;
  task: string;
}

/** An expression that is more than a name, such as `loot[0]`. It is checked at load. */
type Formula = `${string}${"." | "[" | "(" | " " | "'" | '"'}${string}`;
type Variable<N extends Names> = (keyof N["params"] | keyof N["tuning"]) & string;
/** Where an expression is wanted, a single word can only be a param or a tuning value. */
type Expression<N extends Names> =
  Variable<N> | Formula | `${string}${"+" | "-" | "*" | "/" | "%" | "!" | "<" | ">" | "="}${string}`;

/** The arguments and fields of the world's actions that hold a name of the game. */
interface NamedBy<G extends GameNames> {
  kind: G["npc"];
  params: G["npcParam"];
  trigger: G["trigger"];
  effect: G["trigger"];
  with: G["field"];
  team: G["team"];
  map: G["map"];
}
type NameFor<Key, G extends GameNames> = Key extends keyof NamedBy<G> ? NamedBy<G>[Key] : string;

interface Arguments<Key, N extends Names, G extends GameNames> {
  nothing: null;
  number: number | string;
  boolean: boolean | string;
  string: NameFor<Key, G>;
  text: string;
  name: NameFor<Key, G> | Expression<N>;
  reference: number | string;
  recipients: number | string | readonly (number | string)[];
  values: { [Name in NameFor<Key, G>]?: Scalar | readonly unknown[] | Record<string, unknown> };
  amounts: string | Record<string, number | string>;
}

type Argument<Form, Key, N extends Names, G extends GameNames> = Form extends string
  ? Get<Arguments<Key, N, G>, Form extends `${infer Plain}?` ? Plain : Form>
  : Flat<
      {
        [Field in keyof Form as Form[Field] extends `${string}?` ? never : Field]: Argument<Form[Field], Field, N, G>;
      } & {
        [Field in keyof Form as Form[Field] extends `${string}?` ? Field : never]?: Argument<Form[Field], Field, N, G>;
      }
    >;

type Bare = { [Name in keyof WorldShapes]: WorldShapes[Name] extends "nothing" ? Name : never }[keyof WorldShapes];
/** A game's own action replaces the world's of that name. */
type Replaced<G extends GameNames> = string extends G["action"] ? never : G["action"];

/** One object with every action as a key, and no union of them, so that an error names the one key that is wrong. */
type Call<N extends Names, G extends GameNames> = Flat<
  { [Name in Exclude<keyof WorldShapes, Replaced<G>>]?: Argument<WorldShapes[Name], Name, N, G> } & {
    [Name in G["action"]]?: unknown;
  } & Partial<Merged<Items<ActionList<N, never>>>>
>;
type Actions<N extends Names, G extends GameNames> = readonly (Bare | G["action"] | "inherited" | Call<N, G>)[];

interface Transition<N extends Names, G extends GameNames> extends Omit<TransitionDefinition<N>, "when" | "do"> {
  when?: string | boolean;
  do?: Actions<N, G>;
}

interface State<N extends Names, G extends GameNames> extends Pick<
  StateBody<N, never, G["behaviour"], G["task"]>,
  "initial" | "instant" | "behaviour" | "invoke"
> {
  enter?: Actions<N, G>;
  update?: Actions<N, G>;
  physics?: Actions<N, G>;
  exit?: Actions<N, G>;
  any?: readonly (Transition<N, G> | "inherited")[];
  transitions?: readonly (Transition<N, G> | "inherited")[];
  states?: Record<string, State<N, G> | null>;
  regions?: Record<string, State<N, G> | null>;
}

export interface Machine<N extends Names, G extends GameNames> extends State<N, G> {
  id: string;
  extends?: string | Machine<N, G>;
  include?: readonly (string | Machine<N, G>)[];
  params?: Values;
  tuning?: Values;
  triggers?: Triggers;
  sync?: { [Param in keyof N["params"]]?: SyncScope };
  saved?: readonly (keyof N["params"])[];
}

/**
 * `Expected`, after an error that names each key or word of `Written` that it lacks. For a definition that is written in
 * place the compiler's own errors come first. For a constant it looks for no unknown keys, and buries a wrong word.
 */
export type Exactly<Written, Expected> = [Unknown<Written, Expected, Get<Written, "id"> & string>] extends [never]
  ? Expected
  : Record<Unknown<Written, Expected, Get<Written, "id"> & string>, never> & Expected;

type Unknown<Written, Expected, Path extends string> = unknown extends Expected | Written
  ? never
  : Written extends string
    ? Written extends Expected
      ? never
      : `Unknown name ${Written} at ${Path}`
    : Written extends readonly (infer Item)[]
      ? Unknown<Item, Items<Expected>, Path>
      : Written extends object
        ? UnknownIn<Written, Exclude<Expected, readonly unknown[] | Scalar | null | undefined>, Path>
        : never;

type UnknownIn<Written, Expected, Path extends string> = string extends keyof Written
  ? never
  : [Expected] extends [never]
    ? never
    : {
        [Key in Keys<Written>]: Key extends Keys<Expected>
          ? Unknown<Get<Written, Key>, Get<Expected, Key>, `${Path}.${Key}`>
          : `Unknown key ${Key} at ${Path}`;
      }[Keys<Written>];
