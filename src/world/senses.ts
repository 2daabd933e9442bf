import type { Model, State, Variable } from "../fsm/internal.js";
import { type Body, NONE } from "./body.js";
import type { Herd } from "./herd.js";

/** What `distance` reads with no target. */
const NO_DISTANCE = 9999;

/** When a sense can next change. `sleep.ts` wakes an entity for each of these. */
type Changes =
  /** When the body meets or leaves a floor, wall, ledge or goal, or is in the air. */
  | "withContact"
  /** In any tick in which it has a target, or has just lost one. */
  | "withTarget"
  /** In any tick in which it moves. */
  | "withMotion"
  /** With each of a player's frames. */
  | "withFrame";

type Sense = { type: "number" | "boolean" } & (
  | { changes: Changes; read(body: Body, herd: Herd): number | boolean }
  /** The param is the only place where it is kept, and writing it wakes the machine. */
  | { changes: "whenWritten" }
);

/** The params that the world keeps up to date, in any machine that declares them. */
export const SENSES: Record<string, Sense> = {
  hp: { type: "number", changes: "whenWritten" },
  grounded: { type: "boolean", changes: "withContact", read: ({ air }) => air === 0 },
  airTime: { type: "number", changes: "withContact", read: ({ air }, { tickRate }) => air / tickRate },
  wallAhead: { type: "boolean", changes: "withContact", read: (body, { movement }) => movement.wallAhead(body) },
  ledgeAhead: { type: "boolean", changes: "withContact", read: (body, { movement }) => movement.ledgeAhead(body) },
  arrived: { type: "boolean", changes: "withContact", read: ({ goal }) => goal === NONE },
  homeDistance: { type: "number", changes: "withMotion", read: ({ x, homeX }) => Math.abs(x - homeX) },
  hasTarget: { type: "boolean", changes: "withTarget", read: ({ targetX }) => targetX !== NONE },
  targetAhead: {
    type: "boolean",
    changes: "withTarget",
    read: ({ x, targetX, facing }) => targetX !== NONE && (targetX - x) * facing >= 0,
  },
  distance: {
    type: "number",
    changes: "withTarget",
    read: ({ targetX, distance }) => (targetX === NONE ? NO_DISTANCE : distance),
  },
  moveX: { type: "number", changes: "withFrame", read: (_body, { frame }) => frame.moveX },
  moveY: { type: "number", changes: "withFrame", read: (_body, { frame }) => frame.moveY },
};

export interface DeclaredSense {
  param: Variable;
  read(body: Body, herd: Herd): number | boolean;
  /** The states whose transitions read it. */
  readers: State[];
}

/** The senses that one machine declares, by when they change. */
export type DeclaredSenses = Record<Changes, DeclaredSense[]>;

export function findSenses(model: Model): DeclaredSenses {
  const declared: DeclaredSenses = { withContact: [], withTarget: [], withMotion: [], withFrame: [] };
  for (const [name, sense] of Object.entries(SENSES)) {
    const param = model.params.get(name);
    if (!param || sense.changes === "whenWritten") continue;
    declared[sense.changes].push({ param, read: sense.read, readers: model.statesReading(param) });
  }
  return declared;
}
