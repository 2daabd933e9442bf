import { NONE } from "../entities/body.js";
import { fullHp, setHp } from "../combat/health.js";
import type { Herd } from "../entities/pool.js";
import type { Point } from "./movement.js";

/* What moves a body: a tick of its herd's movement, or being put somewhere. */

export function stepBody(herd: Herd, id: number): void {
  const { movement, index } = herd;
  const body = herd.body(id);
  if (body.watched) herd.report(id, "stepped");
  if (!herd.driver.isLive(id)) {
    movement.walk(body, 0);
    // It may have respawned before it froze.
    if (herd.population.has(id)) index?.update(herd, id);
    return;
  }
  if (updateSolid(herd, id)) {
    movement.reset(body);
    body.at++;
  } else movement.step(body, herd.pausesAtLedges);
  if (movement.isLost(body.y)) onLost(herd, id);
  herd.sense(id, herd.senses.withContact);
  if (index) herd.sleep.fallAsleep(id, index.update(herd, id));
  else herd.sleep.stayAwake(id);
}

export function respawn(herd: Herd, id: number): void {
  placeAtHome(herd, id);
  setHp(herd, id, fullHp(herd, id));
  onPlaced(herd, id);
  herd.report(id, "teleported");
}

/** Puts an entity that is awake at a point, with its speed unchanged. */
export function placeBody(herd: Herd, id: number, { x, y }: Point): void {
  const body = herd.body(id);
  body.x = x;
  body.y = y;
  // It may now be on the wrong side of its goal.
  if (body.goalX !== NONE) herd.movement.walk(body, 0);
  onPlaced(herd, id);
}

export function placeAtHome(herd: Herd, id: number): void {
  const body = herd.body(id);
  body.x = body.homeX;
  body.y = herd.movement.restingY(body.homeX, body.homeY);
  herd.movement.reset(body);
}

/** Has the entity's block added, moved or removed at the end of the tick. */
export function moveWall(herd: Herd, id: number): void {
  herd.context.enqueue({ type: "solid", doer: herd.body(id).ref });
}

/** Others may search for it before its body is next stepped. */
function onPlaced(herd: Herd, id: number): void {
  herd.index?.update(herd, id);
  if (herd.body(id).blocking) moveWall(herd, id);
}

/** Returns whether it is solid. */
function updateSolid(herd: Herd, id: number): boolean {
  const body = herd.body(id);
  const wanted = herd.solid ? herd.driver.read(id, herd.solid) : 0;
  if (wanted !== body.blocking) {
    body.blocking = wanted;
    moveWall(herd, id);
  }
  return wanted !== 0;
}

/** What falls out of the map dies or, if it cannot, goes home. */
function onLost(herd: Herd, id: number): void {
  if (herd.hp) setHp(herd, id, 0);
  else respawn(herd, id);
}
