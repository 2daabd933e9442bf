/** Throws for a key that is not in `known`. One that is false there is internal, and is left out of the message. */
export function refuseUnknown<T extends object>(taker: string, options: T, known: Record<keyof NoInfer<T>, boolean>) {
  const unknown = Object.keys(options).find((key) => !Object.hasOwn(known, key));
  if (unknown === undefined) return;
  const listed = Object.entries(known).flatMap(([name, isPublic]) => (isPublic ? name : []));
  throw new TypeError(`${taker} has no option ${JSON.stringify(unknown)}. It takes ${listed.join(", ")}.`);
}
