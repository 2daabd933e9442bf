import { z } from "zod";
import type { Value } from "../../fsm/index.js";
import { isRaw } from "../../fsm/internal.js";

/** Only the outer form is checked here, and the machine checks the rest. A copy by zod would lose a key `__proto__`. */
export const value = z.custom<Value>(
  (given) =>
    ["string", "boolean"].includes(typeof given) || Number.isFinite(given) || Array.isArray(given) || isRaw(given),
  "Invalid input: expected a number, a boolean, text, a list or a map",
);

export const values = z.record(z.string(), value);
