import { z } from "zod";
import type { Value } from "../fsm/index.js";
import { isRaw } from "../fsm/internal.js";
import type { AdminRequest } from "../protocol/internal.js";

const MAX_SPAWNED = 10_000;
const LONGEST_SEARCH = 200;
const MAX_ENTRIES = 100;

/** The machine checks the rest. A copy by zod would lose a key `__proto__`. */
const value = z.custom<Value>(
  (given) =>
    ["string", "boolean"].includes(typeof given) || Number.isFinite(given) || Array.isArray(given) || isRaw(given),
  "Invalid input: expected a number, a boolean, text, a list or a map",
);
const holder = z.union([
  z.object({ entity: z.string(), name: z.string() }),
  z.object({ kind: z.string(), name: z.string() }),
]);
const point = z.object({ x: z.int32(), y: z.int32() });
const breakpoint = z.object({
  kind: z.string(),
  entity: z.string().optional(),
  state: z.string(),
  transition: z.object({ list: z.enum(["any", "transitions"]), index: z.int().min(0) }).optional(),
});

const adminRequest: z.ZodType<AdminRequest> = z.discriminatedUnion("op", [
  z.object({ op: z.enum(["open", "close", "ping", "pause", "step", "resume"]) }),
  z.object({ op: z.literal("select"), entity: z.string().nullable() }),
  z.object({
    op: z.literal("search"),
    text: z.string().max(LONGEST_SEARCH, `A search has at most ${LONGEST_SEARCH} characters.`),
    kind: z.string().optional(),
    state: z.string().optional(),
  }),
  z.object({ op: z.literal("look"), camera: point.extend({ width: z.int32().min(0), height: z.int32().min(0) }) }),
  z.object({ op: z.literal("tune"), kind: z.string(), name: z.string(), value }),
  z.object({ op: z.literal("save"), kind: z.string() }),
  z.object({ op: z.literal("set"), entity: z.string(), param: z.string(), value }),
  z.object({ op: z.literal("fire"), entity: z.string(), trigger: z.string(), fields: z.record(z.string(), value) }),
  z.object({
    op: z.literal("entries"),
    of: holder,
    filter: z.string().max(LONGEST_SEARCH),
    offset: z.int().min(0),
    limit: z.int().min(1).max(MAX_ENTRIES),
  }),
  z.object({
    op: z.literal("entry"),
    of: holder,
    key: z.string().optional(),
    value: value.optional(),
    was: value.optional(),
  }),
  z.object({
    op: z.literal("spawn"),
    kind: z.string(),
    count: z.int().min(1).max(MAX_SPAWNED, `At most ${MAX_SPAWNED} NPCs are spawned at once.`),
    at: point.optional(),
  }),
  z.object({ op: z.literal("break"), breakpoint, isOn: z.boolean() }),
  z.object({ op: z.literal("seek"), to: z.union([z.int(), z.enum(["back", "previous", "next"])]) }),
]);

/** Throws, with the cause, if the message is not a valid request. */
export function parseRequest(message: unknown): AdminRequest {
  const { data, error } = adminRequest.safeParse(message);
  if (data) return data;
  const [{ path, message: cause }] = error.issues;
  throw new Error(`This is not an admin request. ${path.length > 0 ? `${String(path[0])}: ` : ""}${cause}`);
}
