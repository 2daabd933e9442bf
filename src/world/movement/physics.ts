import { NONE } from "../entities/body.js";
import { fullHp, setHp } from "../combat/health.js";
import type { Pool } from "../entities/pool.js";
import { fliesStraight, flyStraight } from "./flight.js";
import { type Point, Style } from "./movement.js";
import { NORMAL, stepAtPace, takePace } from "./pace.js";
import * as steering from "./steering.js";

/* What moves a body: a tick of its pool's movement, or being put somewhere. */

export function stepBody(pool: Pool, id: number): void {
  const { movement, index } = pool;
  const body = pool.body(id);
  if (body.watched) pool.report(id, "stepped");
  pool.trail?.beforeMove(id, body.x, body.y);
  const pace = body.hasPace ? takePace(body) : NORMAL;
  if (!pool.driver.isLive(id)) {
    body.pace = NORMAL;
    steering.walk(movement, body, 0);
    // It may have respawned before it froze.
    if (pool.population.has(id)) index?.update(pool, id);
    return;
  }
  const { x, y, vx } = body;
  const vy = movement.navigator ? body.vy : 0;
  if (updateSolid(pool, id)) {
    steering.reset(movement, body);
    body.at++;
  } else if (pool.projectiles > 0 && fliesStraight(movement, body)) flyStraight(pool, id, pace);
  else if (pace === NORMAL) movement.step(body, pool.pausesAtLedges);
  else stepAtPace(movement, body, pool.pausesAtLedges);
  pool.moves?.push({ x, y, dx: body.x - x, dy: body.y - y });
  if (movement.navigator && (body.vx !== vx || body.vy !== vy) && body.following > 1)
    pool.context.paths.resume(pool, id);
  if (body.y >= movement.pitY) onLost(pool, id);
  pool.sense(id, pool.senses.withContact);
  const leeway = index?.update(pool, id);
  // A sleeper's position is worked out from its full velocity.
  if (leeway !== undefined && pace === NORMAL) pool.sleep.fallAsleep(id, leeway);
  else pool.sleep.stayAwake(id);
}

export function respawn(pool: Pool, id: number): void {
  pool.context.others?.pin(pool, id);
  placeAtHome(pool, id);
  setHp(pool, id, fullHp(pool, id));
  onPlaced(pool, id);
  pool.report(id, "teleported");
}

/** Puts an entity that is awake at a point, with its speed unchanged. */
export function placeBody(pool: Pool, id: number, { x, y }: Point): void {
  pool.context.others?.pin(pool, id);
  const body = pool.body(id);
  body.x = x;
  body.y = y;
  // It may now be on the wrong side of its goal.
  if (body.goalX !== NONE) steering.walk(pool.movement, body, 0);
  onPlaced(pool, id);
}

/** A platform holds only feet that are level with its top, so one pixel down is through it. */
export function drop(pool: Pool, id: number): void {
  const { style, collider } = pool.movement;
  const { x, y, air, blocking } = pool.body(id);
  if (style !== Style.Walks || air !== 0 || blocking) return;
  if (collider!.toFloor(x, y, 1, true) !== 0 || collider!.toFloor(x, y, 1, false) === 0) return;
  pool.context.others?.pin(pool, id);
  const body = pool.body(id);
  body.y++;
  body.air = 1;
  body.launch(0);
  onPlaced(pool, id);
}

export function placeAtHome(pool: Pool, id: number): void {
  const body = pool.body(id);
  body.x = body.homeX;
  body.y = pool.movement.restingY(body.homeX, body.homeY);
  steering.reset(pool.movement, body);
}

/** Has the entity's block added, moved or removed at the end of the tick. */
export function moveWall(pool: Pool, id: number): void {
  pool.context.enqueue({ type: "solid", doer: pool.body(id).ref });
}

/** Others may search for it before its body is next stepped. */
function onPlaced(pool: Pool, id: number): void {
  pool.index?.update(pool, id);
  pool.trail?.start(id, pool.body(id).x, pool.body(id).y);
  if (pool.body(id).blocking) moveWall(pool, id);
}

/** Returns whether it is solid. */
function updateSolid(pool: Pool, id: number): boolean {
  const body = pool.body(id);
  const wanted = pool.solid ? pool.driver.read(id, pool.solid) : 0;
  if (wanted !== body.blocking) {
    body.blocking = wanted;
    moveWall(pool, id);
  }
  return wanted !== 0;
}

/** What falls out of the map dies or, if it cannot, goes home. A projectile has hit a wall there. */
function onLost(pool: Pool, id: number): void {
  if (pool.hp) setHp(pool, id, 0);
  else if (pool.body(id).shooter === 0) respawn(pool, id);
}
