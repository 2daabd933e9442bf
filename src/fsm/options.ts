import { quote, suggest } from "./define/problems.js";

/** Every key of `T`, so that the build fails if one is missing. Those that are false are internal, and never suggested. */
export type KeysOf<T> = Record<keyof T, boolean>;

/** Throws for a key that `taker` does not know, which would otherwise do nothing. */
export function checkOptions<T extends object>(
  taker: string,
  options: T,
  known: KeysOf<NoInfer<T>>,
  noun = "option",
): void {
  if (typeof options !== "object" || options === null)
    throw new TypeError(`${taker} takes its ${noun}s as an object, and not ${quote(options)}.`);
  for (const key of Object.keys(options)) {
    if (Object.hasOwn(known, key)) continue;
    const listed = Object.keys(known).filter((name) => known[name as keyof T]);
    throw new TypeError(`${taker} has no ${noun} ${quote(key)}. ${suggest(key, listed)}`);
  }
}
