import { z } from "zod";
import type { Value } from "../../fsm/index.js";

/** A list or a map of records has two levels. */
const MAX_DEPTH = 2;

/**
 * A value from outside, as a copy that JSON gives back unchanged, so that a replay sees what the room did. Only the form
 * is checked here, and the machine checks the rest.
 */
export const value = z
  .custom<Value>(
    (given) => isPlain(given, MAX_DEPTH),
    "Invalid input: expected a number, a boolean, text, a list or a map",
  )
  .transform((given) => JSON.parse(JSON.stringify(given)) as Value);

export const values = z.record(z.string(), value);

function isPlain(given: unknown, depth: number): boolean {
  if (typeof given !== "object") return ["string", "boolean"].includes(typeof given) || Number.isFinite(given);
  if (given === null || depth === 0) return false;
  if (Array.isArray(given)) return given.findIndex((item) => !isPlain(item, depth - 1)) < 0;
  const isObject = [Object.prototype, null].includes(Object.getPrototypeOf(given));
  return isObject && Object.values(given).every((item) => isPlain(item, depth - 1));
}
