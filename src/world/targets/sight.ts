import type { Pool } from "../entities/pool.js";
import { headingOf } from "../movement/steering.js";
import { angleOf } from "../spatial/angles.js";
import { isClearLine } from "../terrain/rays.js";

/** Whether an entity whose feet are at `x`, `y` has another's middle in its field of view, with no wall between. */
export function isInSight(
  pool: Pool,
  id: number,
  x: number,
  y: number,
  toX: number,
  toY: number,
  ref: number,
): boolean {
  const { fieldOfView } = pool.kind;
  const eyeY = y - pool.middle;
  if (fieldOfView !== undefined && (toX !== x || toY !== eyeY)) {
    const turn = Math.abs(angleOf(toX - x, toY - eyeY) - headingOf(pool.movement, pool.body(id)));
    if (2 * Math.min(turn, 360 - turn) > fieldOfView) return false;
  }
  return isClearLine(pool.context.space, x, eyeY, toX, toY, pool.refOf(id), ref);
}

/** Whether an entity is hidden from those of a team. */
export function isHiddenFrom(pool: Pool, id: number, team: number): boolean {
  return pool.body(id).hidden !== 0 && pool.teams.of(id) !== team;
}
