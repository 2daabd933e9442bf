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
  "team",

  "movedAt",
  "teleports",
] as const;

export type PlainField = Exclude<keyof ReturnType<Entity["toJSON"]>, (typeof ENCODED_FIELDS)[number]>;

/** All the others. The server copies each from the property of that name of the world's entity. */
export const PLAIN_FIELDS = Object.keys(Metadata.getFields(Entity)).filter(
  (name) => !(ENCODED_FIELDS as readonly string[]).includes(name),
) as PlainField[];
