import {
  type Asker,
  BOOLEAN,
  type Datum,
  describeType,
  type Host,
  NUMBER,
  type Query,
  TEXT,
  type Type,
} from "../../fsm/internal.js";
import type { MapView } from "../terrain/atlas.js";

/** What every entity has beside its params. */
export const TRAITS = { name: TEXT, kind: TEXT, team: TEXT, x: NUMBER, y: NUMBER };
export type Trait = keyof typeof TRAITS;

/** Something that can be read through a ref. */
export interface Attribute {
  source: "param" | "state" | "status" | "trait";
  name: string;
  type: Type;
  /** The same in every game and after every reload, so that a compiled expression finds it in any room. */
  index: number;
}

/** A query that reads others. */
export interface OthersQuery extends Query {
  attribute?: Attribute;
  /** Whether its answer depends on where they are. */
  readsPlaces?: boolean;
}

/** Others as they were when the tick began. Undefined is missing. */
export interface OthersView {
  read(asker: Asker, ref: number, attribute: Attribute): Datum | undefined;
  /** In ascending order. */
  members(asker: Asker, group: string): readonly number[];
  /** Where another's feet are, and how far its middle is above them. */
  bodyOf(asker: Asker, ref: number): { x: number; y: number; middle: number } | undefined;
  sees(asker: Asker, ref: number): boolean;
  /** Nearest first, and without the asker. With no group, all are. */
  near(asker: Asker, radius: number, group: string | undefined): readonly number[] | undefined;
}

/** The host of machines that may read others. */
export interface Onlooker extends Host {
  /** Undefined on a predicting client. */
  readonly others: OthersView | undefined;
  refOf(id: number): number;
  traitOf(id: number, trait: Trait): Datum;
  /** How far its entities' middles are above their feet. */
  readonly middle: number;
  readonly isConnected: boolean;
  readonly atlas: MapView;
  /** Where its copy of the map starts. */
  originOf(id: number): number;
  /** The points of the map's objects that have this name. */
  pointsOf(id: number, name: string): { x: number; y: number }[];
}

const known = new Map<string, Attribute>();

export function attributeOf(source: Attribute["source"], name: string, type: Type): Attribute {
  const key = JSON.stringify([source, name, describeType(type)]);
  if (!known.has(key)) known.set(key, { source, name, type, index: known.size });
  return known.get(key)!;
}

/** What the world keeps of an entity for `sees` and `connected`. */
export const HIDDEN = attributeOf("status", "hidden", BOOLEAN);
export const CONNECTED = attributeOf("status", "connected", BOOLEAN);

export function isTrait(name: string): name is Trait {
  return Object.hasOwn(TRAITS, name);
}

export function isPosition(name: string): boolean {
  return name === "x" || name === "y";
}
