import type { Value } from "../../fsm/index.js";

/*
 * A slot names the numbers at one place in a param: `turn` itself, the elements or values `party[]`, the keys `threat{}`,
 * or the field `chat[].who`.
 */

export const ELEMENTS = "[]";
export const KEYS = "{}";
export const fieldSlot = (record: string, field: string) => `${record}.${field}`;

/** The distinct refs in a value, given the slots that hold refs. 0 stands for nobody, and is left out. */
export function refsIn(value: Value, slot: string, isRef: (slot: string) => boolean): number[] {
  const found = new Set<number>();
  const take = (part: unknown, at: string) => void (isRef(at) && Number(part) !== 0 && found.add(Number(part)));
  if (typeof value !== "object") take(value, slot);
  for (const [key, element] of typeof value === "object" ? Object.entries(value) : []) {
    take(key, slot + KEYS);
    if (typeof element !== "object") take(element, slot + ELEMENTS);
    else for (const [field, cell] of Object.entries(element)) take(cell, fieldSlot(slot + ELEMENTS, field));
  }
  return [...found];
}
