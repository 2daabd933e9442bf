import type { Model, Variable } from "../fsm/define/model.js";

/** The params that the world keeps up to date, in any machine that declares them, and the type of each. */
export const SENSES = {
  hp: "number",
  grounded: "boolean",
  airTime: "number",
  wallAhead: "boolean",
  ledgeAhead: "boolean",
  arrived: "boolean",
  homeDistance: "number",
  hasTarget: "boolean",
  targetAhead: "boolean",
  distance: "number",
  moveX: "number",
  moveY: "number",
} as const;

/** What `distance` reads with no target. */
export const NO_DISTANCE = 9999;

export type Senses = Record<keyof typeof SENSES, Variable | undefined>;

export function findSenses(model: Model): Senses {
  return Object.fromEntries(Object.keys(SENSES).map((name) => [name, model.params.get(name)])) as Senses;
}
