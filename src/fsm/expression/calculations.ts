/** The operators and the functions of numbers. */
export const CALCULATIONS: Record<string, (...values: number[]) => number | boolean> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  min: Math.min,
  max: Math.max,
  abs: Math.abs,
  floor: Math.floor,
  round: Math.round,
  clamp: (value, low, high) => Math.min(Math.max(value, low), high),
};

/** A whole number between two ends, both included. `draw` is in [0, 1). */
export function wholeBetween(one: number, other: number, draw: number): number {
  const min = Math.ceil(Math.min(one, other));
  return min + Math.floor(draw * (Math.floor(Math.max(one, other)) - min + 1));
}
