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
  | { changes: Changes; read: Read }
  /** The param is the only place where it is kept, and writing it wakes the machine. */
  | { changes: "whenWritten" }
);

/** A boolean reads as 0 or 1. */
type Read = (body: Body, herd: Herd) => number;

function bit(holds: boolean): number {
  return holds ? 1 : 0;
}

/** The params that the world keeps up to date, in any machine that declares them. */
export const SENSES: Record<string, Sense> = {
  hp: { type: "number", changes: "whenWritten" },
  grounded: { type: "boolean", changes: "withContact", read: ({ air }) => bit(air === 0) },
  airTime: { type: "number", changes: "withContact", read: ({ air }, { tickRate }) => air / tickRate },
  wallAhead: { type: "boolean", changes: "withContact", read: (body, { movement }) => bit(movement.wallAhead(body)) },
  ledgeAhead: { type: "boolean", changes: "withContact", read: (body, { movement }) => bit(movement.ledgeAhead(body)) },
  arrived: { type: "boolean", changes: "withContact", read: ({ goalX }) => bit(goalX === NONE) },
  homeDistance: {
    type: "number",
    changes: "withMotion",
    read: ({ x, y, homeX, homeY }, { movement }) => movement.distance(x - homeX, y - homeY),
  },
  hasTarget: { type: "boolean", changes: "withTarget", read: ({ target }) => bit(target !== 0) },
  targetAhead: {
    type: "boolean",
    changes: "withTarget",
    read: (body, { movement }) =>
      bit(body.target !== 0 && movement.isAhead(body, body.targetX - body.x, body.targetDy)),
  },
  distance: {
    type: "number",
    changes: "withTarget",
    read: ({ target, distance }) => (target === 0 ? NO_DISTANCE : distance),
  },
  moveX: { type: "number", changes: "withFrame", read: (_body, { frame }) => frame.moveX },
  moveY: { type: "number", changes: "withFrame", read: (_body, { frame }) => frame.moveY },
};

export interface DeclaredSense {
  param: Variable;
  read: Read;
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
