import type { Value } from "../../fsm/index.js";
import { toDatum, type Variable } from "../../fsm/internal.js";
import { NONE } from "./body.js";
import type { Pool } from "./pool.js";
import type { Spawn } from "../terrain/map.js";
import { placeAtHome } from "../movement/physics.js";
import { type Point, Style } from "../movement/movement.js";
import { setVelocity } from "../movement/steering.js";
import { Trail } from "../contact/trail.js";
import type { Launch } from "../effects/effects.js";
import type { OthersQuery } from "../others/attributes.js";
import type { Placement } from "./placement.js";

/** Gives a pool a new entity, at home or `at` a point, under its population's next id. Its machine may despawn it at once. */
export function addEntity(pool: Pool, ref: number, placement: Placement, at?: Point): void {
  const { spawn, x, y, facing, waypoint, spawner = 0, team = pool.teams.usual, params, launch } = placement;
  const id = pool.driver.nextId();
  if (id >= pool.capacity) pool.reserve(id + 1 + (id >> 2));
  const body = pool.body(id);
  body.clear();
  body.ref = ref;
  body.spawn = spawn;
  body.homeX = x;
  body.homeY = y;
  body.facing = facing;
  body.waypoint = waypoint;
  body.cell = NONE;
  body.spawner = spawner;
  if (launch) body.shooter = launch.shooter;
  register(pool, id, team, params);
  pool.sleep.wake(id);
  if (launch) setOff(pool, id, launch);
  else placeAtHome(pool, id);
  if (at) Object.assign(pool.body(id), { x: at.x, y: pool.movement.restingY(at.x, at.y) });
  pool.trail?.start(id, pool.body(id).x, pool.body(id).y);
  // A player that starts afresh has passed nothing on the way.
  if (pool.moves) pool.moves.length = 0;
  // The caller may be an action that still holds the actor, which the newcomer's own actions will move.
  const acting = pool.actor.id;
  pool.population.spawn(undefined, startingParams(pool, id));
  pool.actor.id = acting;
  if (!pool.population.has(id)) return;
  pool.sense(id, pool.senses.withContact);
  pool.index?.update(pool, id);
}

/** A projectile starts in the air, and has its velocity before its machine starts. */
function setOff(pool: Pool, id: number, { vx, vy, heading, lag }: Launch): void {
  const { movement } = pool;
  const body = pool.body(id);
  body.x = body.homeX;
  body.y = body.homeY;
  body.lag = lag !== 0 && steersByPresent(pool) ? 0 : lag;
  body.goalX = NONE;
  if (movement.style === Style.TopDown) body.heading = heading;
  else if (movement.style !== Style.Fixed) body.air = 1;
  setVelocity(movement, body, vx, vy);
}

/** One that goes for where others are now would never meet them where its shooter saw them. */
function steersByPresent({ hunts, findsWays, population }: Pool): boolean {
  const { queries } = population.machine.model;
  return hunts || findsWays || queries.some(({ query }) => (query as OthersQuery).readsPlaces);
}

/** Fills in what a pool keeps beside the row of a body that is new or restored. */
export function register(pool: Pool, id: number, team: number, params: Placement["params"]): void {
  pool.teams.add(id, team);
  if (pool.body(id).shooter !== 0) {
    pool.projectiles++;
    pool.trail ??= new Trail(pool);
  }
  pool.trail?.stir(id);
  if (params) pool.given.set(id, params);
  else pool.given.delete(id);
  pool.verticalRange = Math.max(pool.verticalRange, pool.verticalRangeOf(id));
}

/** A machine that has been reloaded may no longer have every param that the map sets. */
function startingParams(pool: Pool, id: number): Spawn["params"] {
  const mapped = pool.spawnOf(id)?.params;
  const given = pool.given.get(id);
  if (!mapped && !given) return undefined;
  const { params } = pool.population.machine.model;
  return Object.fromEntries(
    Object.entries({ ...mapped, ...given }).filter(([name, value]) => fits(params.get(name), value)),
  );
}

function fits(param: Variable | undefined, value: Value): boolean {
  return param !== undefined && refusalOf(param, value) === undefined;
}

/** Why a param cannot take a value, if so. */
export function refusalOf(param: Variable, value: Value): string | undefined {
  try {
    toDatum(param, value);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}
