import { quote } from "../../fsm/internal.js";

const MAX_NAME_LENGTH = 32;
/**
 * What is drawn as a gap, which includes the Hangul fillers and the empty Braille cell. Bidirectional control
 * characters would let a name reverse the text beside it.
 */
const BLANKS = /[\s\p{Cc}\p{Bidi_Control}\u115f\u1160\u3164\uffa0\u2800]+/gu;
/** These stay in a name, since emoji and some scripts need them, but they do not tell two names apart. */
const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Cf}]/gu;

/** The name as it is shown, or undefined if nothing of it can be seen. Throws for one that is too long or no text. */
export function cleanName(name: unknown): string | undefined {
  if (name === undefined || name === null) return undefined;
  if (typeof name !== "string") throw new TypeError(`The name is ${quote(name)}; give text.`);
  const clean = name.toWellFormed().normalize().replace(BLANKS, " ").trim();
  if ([...clean].length > MAX_NAME_LENGTH) throw new RangeError(`A name has at most ${MAX_NAME_LENGTH} characters.`);
  return /[^\p{M} ]/u.test(comparable(clean)) ? clean : undefined;
}

/** `name`, with a number after it if it looks like one of `others`. */
export function uniqueName(name: string, others: Iterable<string>): string {
  const taken = new Set(Array.from(others, comparable));
  let unique = name;
  for (let number = 2; taken.has(comparable(unique)); number++) {
    const suffix = ` ${number}`;
    unique = [...name].slice(0, MAX_NAME_LENGTH - suffix.length).join("") + suffix;
  }
  return unique;
}

function comparable(name: string): string {
  return name.replace(INVISIBLE, "").normalize("NFKC").toLowerCase().replace(BLANKS, " ").trim();
}
