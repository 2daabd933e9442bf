/** Whose machine a value belongs to: the own player's or the match's. */
export type ConditionSubject = "me" | "match";

/**
 * An expression over what a client is sent anyway. True is 1 and false is 0. `call` is an operator or a function of
 * the machines' expressions, and `leaves` holds while one of those states is active.
 */
export type PublicExpression =
  | number
  | "ref"
  | { team: string }
  | { of: ConditionSubject; param: string }
  | { of: ConditionSubject; leaves: string[] }
  | { call: string; values: PublicExpression[] };
