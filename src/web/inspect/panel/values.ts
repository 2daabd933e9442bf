import type { Value } from "../../../fsm/index.js";
import { parseSeconds } from "../../../fsm/internal.js";

const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
/** Enough digits for anything typed, and few enough to hide rounding errors such as that of 0.1 + 0.2. */
const DIGITS = 15;

export function formatNumber(value: number, isTime = false): string {
  const shown = Number.isInteger(value) ? value : Number(value.toPrecision(DIGITS));
  return `${shown}${isTime ? "s" : ""}`;
}

/** Parses a list or a map. Throws an error that says what to type. */
export function parseCollection(typed: string, isList: boolean): Value {
  try {
    const value = JSON.parse(typed);
    if (typeof value === "object" && value !== null && Array.isArray(value) === isList) return value;
  } catch {
    // The same advice serves.
  }
  throw new Error(`Type it as JSON, such as ${isList ? '[1, 2] or ["a", "b"]' : '{ "sword": 1 }'}.`);
}

/** Parses a number, or a time into seconds. Throws an error that says what to type. */
export function parseNumber(typed: string, isTime = false): number {
  const text = typed.trim().replace("−", "-");
  if (/\d,\d/.test(text)) throw new Error("Write decimals with a point, as in 1.5, and thousands with no comma.");
  if (!isTime) {
    if (!NUMBER.test(text) || !Number.isFinite(Number(text))) throw new Error("Type a number, such as 12 or -0.5.");
    return Number(text);
  }
  if (text.startsWith("-")) throw new Error("A time cannot be negative.");
  if (NUMBER.test(text) && Number(text) === 0) return 0;
  if (NUMBER.test(text)) throw new Error(`Add a unit: ${text}ms or ${text}s.`);
  const seconds = parseSeconds(text.toLowerCase());
  if (seconds === undefined || seconds === Infinity) throw new Error("Type a time, such as 500ms or 1.5s.");
  return seconds;
}
