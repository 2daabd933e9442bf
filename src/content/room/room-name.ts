import { Mistake, quote } from "../../fsm/internal.js";

/** Rooms are named after their game's folder, and the name goes into URLs. */
export function roomNameMistake(name: string): Mistake | undefined {
  if (/^[\w-]+$/.test(name)) return undefined;
  return new Mistake(`${quote(name)} cannot name a room.`, "Name the folder with A to Z, digits, - and _.");
}
