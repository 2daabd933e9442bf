import type { Victim, Victims } from "../combat/victims.js";
import type { WorldContext } from "../context.js";
import type { ShotEffect } from "../effects/effects.js";
import { displacement } from "../movement/displacement.js";
import { angleOf } from "../spatial/angles.js";
import { boxAround, entry } from "../spatial/geometry.js";
import { handleOf } from "../spatial/grid.js";
import { trace } from "./trace.js";

/** One tick of a shot under the rule `unswept`. Returns whether it flies on. */
export function flyUnswept(shot: ShotEffect, victims: Victims, context: WorldContext, tick: number): boolean {
  const { x, y, vx, vy = 0, lag } = shot;
  const [wantedX, wantedY] = [vx, vy].map((speed) => displacement(speed, tick - 1, tick, context.tickRate));
  Object.assign(shot, trace(context.space, { x, y }, wantedX, wantedY, [shot.doer]));
  shot.ticksLeft--;
  const [dx, dy] = [shot.x - x, shot.y - y];
  const area = boxAround({ x, y }, dx, dy, lag === undefined ? 0 : 96);
  if (lag === undefined) area.bottom++;

  const timeOf = (victim: Victim) => {
    if (lag === undefined && vy === 0) return victim.x * (vx < 0 ? -1 : 1);
    const before = victims.seenAt(shot, victim.ref, tick) && victims.seenAt(shot, victim.ref, tick - 1);
    const [stepX, stepY] = before ? [victim.x - before.x, victim.y - before.y] : [0, 0];
    return entry(x + stepX, y + stepY, dx - stepX, dy - stepY, victims.boxOf(victim), 0);
  };
  const rank = ({ pool, id, ref }: Victim) => (context.past.orderByType ? handleOf(pool, id) >>> 0 : ref);
  const met = victims.within(shot, area, tick).filter((victim) => timeOf(victim) < Infinity);
  const [first] = met.sort((a, b) => timeOf(a) - timeOf(b) || rank(a) - rank(b));
  if (first) victims.hit(first, shot, angleOf(vx, vy));
  return !first && dx === wantedX && dy === wantedY && shot.ticksLeft > 0;
}
