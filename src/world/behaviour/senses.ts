import type { Model, State, Variable } from "../../fsm/internal.js";
import { type Body, NONE } from "../entities/body.js";
import type { WorldContext } from "../context.js";
import type { Pool } from "../entities/pool.js";
import { seesFeet } from "../past/trace.js";
import { isClearLine } from "../terrain/rays.js";
import { FIRST_SENSES, type PastRules } from "../past/rules.js";
import * as steering from "../movement/steering.js";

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
  | "withFrame"
  | "never";

type Sense = {
  type: "number" | "boolean";
  /** The key of the room file without which it is an ordinary param. */ needs?: "pointer";
} & (
  | { changes: Changes; read: Read }
  /** The param is the only place where it is kept, and writing it wakes the machine. */
  | { changes: "whenWritten" }
);

/** A boolean reads as 0 or 1. */
type Read = (body: Body, pool: Pool) => number;

function bit(holds: boolean): number {
  return holds ? 1 : 0;
}

/** From middle to middle, which is the line that a shot at the target takes. */
function seesTarget(body: Body, pool: Pool): boolean {
  const { ref, target, targetX, targetDy, targetMiddle, x, y } = body;
  const { past, space } = pool.context;
  if (target === 0) return false;
  if (past.sightAtFeet) return seesFeet(body, pool);
  return isClearLine(space, x, y - pool.middle, targetX, y + targetDy - targetMiddle, ref, target);
}

/** The params that the world keeps up to date, in any machine that declares them. */
export const SENSES: Record<string, Sense> = {
  hp: { type: "number", changes: "whenWritten" },
  grounded: { type: "boolean", changes: "withContact", read: ({ air }) => bit(air === 0) },
  airTime: { type: "number", changes: "withContact", read: ({ air }, { tickRate }) => air / tickRate },
  wallAhead: { type: "boolean", changes: "withContact", read: (body, { movement }) => bit(movement.wallAhead(body)) },
  ledgeAhead: { type: "boolean", changes: "withContact", read: (body, { movement }) => bit(movement.ledgeAhead(body)) },
  arrived: {
    type: "boolean",
    changes: "withContact",
    read: ({ goalX, following }) => bit(goalX === NONE && following === 0),
  },
  homeDistance: {
    type: "number",
    changes: "withMotion",
    read: ({ x, y, homeX, homeY }, { movement }) => steering.distance(movement, x - homeX, y - homeY),
  },
  hasTarget: { type: "boolean", changes: "withTarget", read: ({ target }) => bit(target !== 0) },
  targetAhead: {
    type: "boolean",
    changes: "withTarget",
    read: (body, { movement }) =>
      bit(body.target !== 0 && steering.isAhead(movement, body, body.targetX - body.x, body.targetDy)),
  },
  distance: {
    type: "number",
    changes: "withTarget",
    read: ({ target, distance }) => (target === 0 ? NO_DISTANCE : distance),
  },
  moveX: { type: "number", changes: "withFrame", read: (_body, { frame }) => frame.moveX },
  moveY: { type: "number", changes: "withFrame", read: (_body, { frame }) => frame.moveY },
  aim: { type: "number", changes: "withFrame", read: ({ aim }) => aim },
  pointerX: { type: "number", needs: "pointer", changes: "withFrame", read: ({ pointerX }) => pointerX },
  pointerY: { type: "number", needs: "pointer", changes: "withFrame", read: ({ pointerY }) => pointerY },
  fallSpeed: {
    type: "number",
    changes: "withContact",
    read: (body, { movement }) => movement.fallSpeed(body),
  },
  ref: { type: "number", changes: "never", read: ({ ref }) => ref },
  spawner: { type: "number", changes: "never", read: ({ spawner }) => spawner },
  target: { type: "number", changes: "withTarget", read: ({ target }) => target },
  targetX: {
    type: "number",
    changes: "withTarget",
    read: ({ target, targetX, x }) => (target === 0 ? 0 : targetX - x),
  },
  targetY: {
    type: "number",
    changes: "withTarget",
    read: ({ target, targetDy }) => (target === 0 ? 0 : targetDy),
  },
  targetVisible: {
    type: "boolean",
    changes: "withTarget",
    read: (body, pool) => bit(seesTarget(body, pool)),
  },
  immune: { type: "boolean", changes: "whenWritten" },
  solid: { type: "boolean", changes: "whenWritten" },
};

export interface DeclaredSense {
  param: Variable;
  read: Read;
  /** The states whose transitions read it. */
  readers: State[];
}

/** The senses that one machine declares, by when they change. */
export type DeclaredSenses = Record<Changes, DeclaredSense[]>;

/** The param that is this sense, if the machine declares it. */
export function paramOf(model: Model, name: string, past: PastRules): Variable | undefined {
  return past.fewerSenses && !FIRST_SENSES.has(name) ? undefined : model.params.get(name);
}

/** All rooms and players share a model's lists, so that they stay in the CPU's cache. */
const declaredByModel = new WeakMap<Model, DeclaredSenses[]>();

export function sensesOf(model: Model, { past, hasPointer }: WorldContext): DeclaredSenses {
  if (past.fewerSenses) return findSenses(model, past, false);
  if (!declaredByModel.has(model)) declaredByModel.set(model, []);
  return (declaredByModel.get(model)![Number(hasPointer)] ??= findSenses(model, past, hasPointer));
}

function findSenses(model: Model, past: PastRules, hasPointer: boolean): DeclaredSenses {
  const declared: DeclaredSenses = { withContact: [], withTarget: [], withMotion: [], withFrame: [], never: [] };
  for (const [name, sense] of Object.entries(SENSES)) {
    const param = paramOf(model, name, past);
    if (!param || sense.changes === "whenWritten" || (sense.needs && !hasPointer)) continue;
    declared[sense.changes].push({ param, read: sense.read, readers: model.statesReading(param) });
  }
  return declared;
}
