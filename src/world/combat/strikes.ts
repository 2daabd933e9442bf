import type { AlertEffect, HurtEffect, StrikeEffect } from "../effects/effects.js";
import type { Pool } from "../entities/pool.js";
import type { Space } from "../movement/space.js";
import { angleOf } from "../spatial/angles.js";
import { entry, isWithin } from "../spatial/geometry.js";
import type { Grid } from "../spatial/grid.js";
import type { Box } from "../terrain/map.js";
import { isClearLine } from "../terrain/rays.js";
import { canBeHit } from "./health.js";
import type { Victim, Victims } from "./victims.js";

export function landStrike(strike: StrikeEffect, victims: Victims, space: Space, tick: number): void {
  const reached = victims.within(strike, strike, tick).filter((victim) => {
    const box = victims.boxOf(victim);
    return reaches(strike, box) && !isSheltered(strike, victim, box, space);
  });
  // By ref, since the grid's order depends on who has slept.
  for (const victim of reached.sort((a, b) => a.ref - b.ref)) {
    const y = strike.radius === undefined ? victim.y : victim.y - victim.pool.middle;
    victims.hit(victim, strike, strike.angle ?? angleOf(victim.x - strike.x, y - strike.y));
  }
}

function reaches(strike: StrikeEffect, box: Box): boolean {
  const { x, y, line, radius } = strike;
  if (line) return entry(x, y, line.dx, line.dy, box, line.pad) <= 1;
  return radius === undefined || isWithin(strike, radius, box);
}

/** Whether walls hide from the striker both the victim's middle and the nearest pixel of its box. */
function isSheltered(strike: StrikeEffect, { pool, ref, x, y }: Victim, box: Box, space: Space): boolean {
  const { origin, doer, projectile } = strike;
  // The wall that it starts in is no shelter. That is a solid projectile's own, or else the doer's.
  const striker = projectile !== undefined && space.blocks.get(projectile) ? projectile : doer;
  if (!origin || isClearLine(space, origin.x, origin.y, x, y - pool.middle, striker, ref)) return false;
  const nearestX = Math.max(box.left, Math.min(box.right - 1, origin.x));
  const nearestY = Math.max(box.top, Math.min(box.bottom - 1, origin.y));
  return !isClearLine(space, origin.x, origin.y, nearestX, nearestY, striker, ref);
}

export function landHurt(blow: HurtEffect, pool: Pool, id: number, victims: Victims): void {
  victims.reached++;
  if (!canBeHit(pool, id)) return;
  const victim = { pool, id, ref: pool.refOf(id), x: pool.xOf(id), y: pool.yOf(id) };
  const isApart = blow.doer !== 0 && victim.ref !== blow.doer;
  victims.hit(victim, blow, blow.angle ?? (isApart ? angleOf(victim.x - blow.x, victim.y - blow.y) : 0));
}

/** An alert is a sound, so it passes walls. */
export function landAlert({ doer, x, y, radius, trigger }: AlertEffect, victims: Victims, grid: Grid): void {
  grid.search(x - radius, y - radius, x + radius, y + radius, (pool, id, npcX, npcY) => {
    victims.reached++;
    const near = (npcX - x) * (npcX - x) + (npcY - y) * (npcY - y) <= radius * radius;
    if (!near || pool.body(id).ref === doer || !pool.fire(id, trigger)) return;
    const body = pool.body(id);
    body.callDx = x - body.homeX;
    body.callDy = y - body.homeY;
  });
}
