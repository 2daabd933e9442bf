import type { Names } from "../../fsm/index.js";
import type { NamesOf, Triggers } from "../../fsm/internal.js";

/* The names that machines declare, read off the types of their definitions. `M` is always a union of definitions. */

export type Get<T, Key> = T extends object ? (Key extends keyof T ? Exclude<T[Key], undefined> : never) : never;
export type Keys<T> = T extends object ? keyof T & string : never;
export type Items<List> = List extends readonly (infer Item)[] ? Item : never;
export type ValuesOf<T> = Get<T, Keys<T>>;
/** One object with the keys of every member of a union. */
export type Merged<T> = Flat<{ [Key in Keys<T>]: Get<T, Key> }>;
/** The same members as a plain object, which is how an error then shows it. */
export type Flat<T> = T extends unknown ? { -readonly [Key in keyof T]: T[Key] } : never;

/** Definitions with all that they extend and include. A file's name, or a definition of no exact type, is a string. */
export type Linked<M> = unknown extends M
  ? string
  : M extends { id: infer Id }
    ? string extends Id
      ? M | string
      : M | Linked<Get<M, "extends"> | Items<Get<M, "include">>>
    : M;

/** `Known`, unless some of the machines are in files, where they may declare any name. */
export type Unless<M, Open, Known> = [Extract<M, string>] extends [never] ? Known : Open;

type Children<State> = Get<State, "states" | "regions">;

/** Every state below these, as a pair of its name and its body. */
type Descendants<State> = Entries<Children<State>>;
type Entries<States> = States extends object
  ? string extends keyof States
    ? [string, never]
    : { [Name in keyof States]: [Name, States[Name]] | Descendants<States[Name]> }[keyof States]
  : never;
type NameIn<Entry> = Entry extends [infer Name extends string, unknown] ? Name : never;
type ParentIn<Entry> = Entry extends [infer Name, infer Body]
  ? [Children<Body>] extends [never]
    ? never
    : Name
  : never;
/** A machine or a part with no states is itself a leaf. */
type Childless<M> = M extends object
  ? [Children<M> | Get<M, "extends">] extends [never]
    ? Get<M, "id">
    : never
  : never;

/** A variant may name a state without its children, so a leaf is a state that has none in any of the definitions. */
export type LeavesOf<M> = Exclude<NameIn<Descendants<M>>, ParentIn<Descendants<M>>> | Childless<M>;

type Declarations<M> = Items<Get<M, "triggers">>;
export type TriggersOf<M> = Extract<Declarations<M>, string> | Keys<Declarations<M>>;
/** As they are declared, with their defaults. */
export type FieldsOf<M, Trigger> = Merged<Get<Declarations<M>, Trigger>>;
export type ParamsOf<M> = Merged<Get<M, "params">>;

/** Machines that declare the same trigger give it all their fields. */
type TriggerList<M> = { [Name in TriggersOf<M>]: { [Key in Name]: FieldsOf<M, Name> } }[TriggersOf<M>][];

/** The engine's `Names` for these machines together. */
export type NamesIn<M> = [Extract<M, string>] extends [never]
  ? TriggerList<M> extends infer List extends Triggers
    ? NamesOf<NameIn<Descendants<M>> | (Get<M, "id"> & string), ParamsOf<M>, List, Merged<Get<M, "tuning">>>
    : Names
  : Names;
