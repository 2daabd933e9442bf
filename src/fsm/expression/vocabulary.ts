import type { Host } from "../run/driver.js";
import type { Datum, Type } from "../values/types.js";

/** The instance for which a query is answered. */
export interface Asker {
  readonly host: Host | undefined;
  readonly id: number;
  /** Whether it is about to sleep on the answer, so that the host must wake it when that changes. */
  readonly isDryRun: boolean;
  /** Has it ask again in its next step. */
  dueNextStep(): void;
  /** How many more elements the expression may go through. */
  readonly work: number;
  /** Counts elements against the limit of an expression. Returns false once that is passed. */
  spend(elements: number): boolean;
  /** Makes the whole expression missing, for a host that cannot know the answer. */
  abort(): undefined;
}

/** Something that an expression asks of the host. */
export interface Query {
  type: Type;
  /** Whether a predicting client lacks the answer. */
  isRemote: boolean;
  /** The answer, if it is always the same, as a table's is. */
  constant?: Datum;
  /** Gets the values of up to two arguments. Undefined is missing. */
  answer(asker: Asker, first: never, second: never): Datum | undefined;
}

/** A function of the host. A `name` is a bare word, and a `place` is a ref, text, or a bare word that means nothing else. */
export interface HostFunction {
  takes: (Type | "name" | "ref" | "place")[];
  /** How many of its arguments must be given. */
  required: number;
  example: string;
  /** Gets the arguments that are bare words, and the types of all. */
  query(names: string[], types: Type[]): Query;
}

/** What a host adds to the names of expressions. Each may throw a `Mistake`. A machine's own names come first. */
export interface Vocabulary {
  /** Says whether a form such as `count(wolf)` or `match.round` is a value that the host keeps up to date. */
  input(form: string, names: string[]): { type: Type; shared: boolean } | undefined;
  /** A name by itself: a group such as `players`, or a table. */
  name(name: string): Query | undefined;
  /** All that `name` knows, for suggestions. */
  names(): string[];
  /** What is read through a ref, as in `target.hp`. */
  member(name: string): Query;
  /** What is read through `self`, other than the machine's own values. */
  trait(name: string): Query | undefined;
  /** Whether whoever has a ref is in a state. */
  state(name: string): Query;
  functions: Map<string, HostFunction>;
}
