import { z } from "zod";
import type { Shape } from "../../fsm/index.js";
import {
  type FORMS,
  INVOKE_KEYS,
  type Keys,
  MACHINE_KEYS,
  STATE_KEYS,
  SYNC_SCOPES,
  TRANSITION_KEYS,
} from "../../fsm/internal.js";
import { worldActions } from "../../world/internal.js";
import { exploreFile } from "../testing/explore-file.js";
import { roomFile } from "./room-file.js";

const DRAFT = "http://json-schema.org/draft-07/schema#";
/** For editors' hints and for holding anchors; loaders skip them. */
const SKIPPED_KEYS = { "^(\\$schema$|x-)": {} };

const ref = (name: string) => ({ $ref: `#/definitions/${name}` });
const mapOf = (values: object) => ({ type: ["object", "null"], additionalProperties: values });
const listOf = (...items: object[]) => ({ type: ["array", "null"], items: { anyOf: items } });
const oneKey = { type: "object", minProperties: 1, maxProperties: 1 };
const VALUES = mapOf({ type: ["number", "boolean", "string", "array", "object"] });

const FORM_SCHEMAS: Record<keyof typeof FORMS, object> = {
  name: { type: "string" },
  flag: { type: "boolean" },
  time: { type: "string" },
  condition: { type: ["string", "boolean"] },
  target: { type: ["string", "object"], additionalProperties: { type: ["number", "string"] } },
  scores: mapOf({ type: ["number", "string"] }),
  invoke: { anyOf: [{ type: "string" }, ref("invoke")] },
  scopes: mapOf({ enum: SYNC_SCOPES }),
  params: listOf({ type: "string" }),
  history: { enum: ["shallow", "deep"] },
  call: { anyOf: [{ type: "string" }, oneKey] },
  values: VALUES,
  states: mapOf(ref("state")),
  triggers: listOf({ type: "string" }, { ...oneKey, additionalProperties: { anyOf: [{ type: "string" }, VALUES] } }),
  actions: listOf(ref("action")),
  transitions: listOf(ref("transition"), { const: "inherited" }),
};

function objectOf(keys: Keys) {
  const properties = Object.entries(keys).map(([key, [form, description]]) => [
    key,
    { ...FORM_SCHEMAS[form], description },
  ]);
  return { type: "object", properties: Object.fromEntries(properties), additionalProperties: false };
}

function argumentOf(shape: Shape): object {
  if (shape === "reference") return { type: ["string", "number"] };
  if (shape === "recipients") return { type: ["string", "number", "array"] };
  if (shape === "name" || shape === "text") return { type: "string" };
  if (shape === "values") return VALUES;
  if (shape === "amounts") return { type: ["string", "object"], additionalProperties: { type: ["number", "string"] } };
  if (typeof shape === "string")
    return shape === "nothing" ? { type: "null" } : { type: [...new Set([shape, "string"])] };
  const fields = Object.entries(shape);
  return {
    type: "object",
    properties: Object.fromEntries(fields.map(([key, type]) => [key, argumentOf(type.replace("?", "") as Shape)])),
    required: fields.filter(([, type]) => !type.endsWith("?")).map(([key]) => key),
    additionalProperties: false,
  };
}

/** JSON Schemas for editors, made from the same tables that check the files. */
export function jsonSchemas(): { machine: object; room: object; explore: object } {
  const shapes = Object.entries(worldActions).map(
    ([name, action]) => [name, (action as { takes: Shape }).takes] as const,
  );
  const bare = shapes.filter(([, shape]) => shape === "nothing").map(([name]) => name);
  const builtIn = {
    set: VALUES,
    add: VALUES,
    remove: VALUES,
    clear: { type: ["string", "array"] },
    fire: FORM_SCHEMAS.call,
    goto: FORM_SCHEMAS.name,
  };
  const calls = { ...builtIn, ...Object.fromEntries(shapes.map(([name, shape]) => [name, argumentOf(shape)])) };
  const top = objectOf({ extends: ["name", "The file of the machine that this is a variant of."], ...MACHINE_KEYS });
  const include = { ...listOf({ type: "string" }), description: "The files of machines to add as further regions." };
  const machine = {
    $schema: DRAFT,
    title: "Tickstate machine",
    ...top,
    properties: { ...top.properties, include },
    patternProperties: SKIPPED_KEYS,
    definitions: {
      state: { ...objectOf(STATE_KEYS), type: ["object", "null"] },
      invoke: { ...objectOf(INVOKE_KEYS), required: ["task"] },
      transition: objectOf(TRANSITION_KEYS),
      // Any other name may come from the game's module.
      action: { anyOf: [{ enum: [...bare, "inherited"] }, { type: "string" }, { ...oneKey, properties: calls }] },
    },
  };
  // Editors match patterns without Unicode classes, so names are left to `tickstate check`.
  const override = ({ jsonSchema }: { jsonSchema: { propertyNames?: unknown } }) => delete jsonSchema.propertyNames;
  const room = z.toJSONSchema(roomFile, { io: "input", target: "draft-7", override });
  const needed = [
    { oneOf: [{ required: ["player"] }, { required: ["players"] }] },
    {
      if: { properties: { world: { const: "none" } }, required: ["world"] },
      else: {
        required: ["map"],
        properties: { spawns: { type: "array", items: { type: "object", required: ["x", "y"] } } },
      },
    },
  ];
  const explore = z.toJSONSchema(exploreFile, { io: "input", target: "draft-7", override });
  return {
    machine,
    room: { ...room, allOf: needed, title: "Tickstate room", patternProperties: SKIPPED_KEYS },
    explore: { ...explore, title: "Tickstate explore", patternProperties: SKIPPED_KEYS },
  };
}
