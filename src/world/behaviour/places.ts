import { quote, suggest } from "../../fsm/internal.js";
import type { Pool } from "../entities/pool.js";
import { type Point, TOP_OF_SKY } from "../movement/movement.js";
import type { Space } from "../movement/space.js";
import { isHiddenFrom } from "../targets/sight.js";

/** The point that an entity means by a ref, or by the name of objects in the map. Undefined for a ref that has gone. */
export function locate(pool: Pool, id: number, place: number | string): Point | undefined {
  const { places } = pool.context;
  if (typeof place === "number") {
    // A predicting client does not know where others are.
    if (pool.isPlayer) pool.report(id, "affected");
    const entity = pool.context.byRef(place);
    // A client may have sent the ref, and would learn the place from where its player goes.
    if (entity && pool.isPlayer && isHiddenFrom(entity.pool, entity.id, pool.teams.of(id))) return undefined;
    return entity && { x: entity.x, y: entity.y };
  }
  const points = places.get(place);
  // A client is sent only the places that its machine names outright.
  if (!points && pool.context.isPrediction) return undefined;
  if (pool.isPlayer && !pool.population.machine.model.writtenNames.includes(place)) pool.report(id, "affected");
  if (!points) throw new RangeError(`the map has no object ${quote(place)}. ${suggest(place, places.keys())}`);
  const { x, y } = points[points.length > 1 ? Math.floor(pool.driver.random(id) * points.length) : 0];
  return { x: pool.originOf(id) + x, y };
}

/** The nearest whole pixel that is in the world. Throws for what is not a number. */
export function inWorld({ width, height }: Space, x: number, y: number): Point {
  if (Number.isNaN(x + y)) throw new RangeError(`${x}, ${y} is not a point`);
  return {
    x: Math.max(0, Math.min(width - 1, Math.round(x))),
    y: Math.max(TOP_OF_SKY, Math.min(height, Math.round(y))),
  };
}
