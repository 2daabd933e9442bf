import type { InspectedEntity, Sight, Way } from "../../protocol/internal.js";
import { type Entity, NONE, type WorldView } from "../../world/internal.js";

/** Of each kind that has a body. */
export function sightsOf({ rules }: WorldView): Sight[] {
  const kinds = rules.data.kinds.filter(({ role }) => role !== "match");
  return kinds.map(({ name, range, fieldOfView }) => ({ kind: name, range, fieldOfView }));
}

export function intentOf(entity: Entity): Pick<InspectedEntity, "way" | "watches"> {
  const { hunts, kind } = entity.pool;
  return { way: wayOf(entity), watches: hunts || kind.fieldOfView !== undefined };
}

/** Undefined for one that is going nowhere in particular. */
function wayOf({ pool, id, y }: Entity): Way | undefined {
  const { goalX, goalY, following, destinationX, destinationY } = pool.body(id);
  if (following === 0)
    return goalX === NONE ? undefined : { turns: [{ x: goalX, y: pool.movement.floats ? goalY : y }] };
  const points = pool.paths.get(id)?.points ?? (goalX === NONE ? [] : [goalX, goalY]);
  const turns = [];
  for (let i = 0; i < points.length; i += 2) turns.push({ x: points[i], y: points[i + 1] });
  const last = turns.at(-1);
  const isWhole = last?.x === destinationX && last.y === destinationY;
  return isWhole ? { turns } : { turns, beyond: { x: destinationX, y: destinationY } };
}
