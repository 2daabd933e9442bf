import { Metadata } from "@colyseus/schema";
import { Entity } from "./schemas.js";

/** The fields of `Entity` that have an encoding of their own: its states, its params and its motion. */
const ENCODED_FIELDS = [
  "kind",
  "state",
  "since",
  "more",
  "trail",
  "params",
  "x",
  "vx",
  "y",
  "vy",
  "movedAt",
  "teleports",
] as const;

export type PlainField = Exclude<keyof ReturnType<Entity["toJSON"]>, (typeof ENCODED_FIELDS)[number]>;

/** All the others. The server sends each whenever it changes. */
export const PLAIN_FIELDS = Object.keys(Metadata.getFields(Entity)).filter(
  (name) => !(ENCODED_FIELDS as readonly string[]).includes(name),
) as PlainField[];
