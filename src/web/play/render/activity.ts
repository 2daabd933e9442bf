import type { Sprite } from "../../../client/index.js";

/** Changes of health that follow each other within this are shown as one. */
const MERGE_MS = 250;

/** When an entity last moved and its health last changed. Times are from `performance.now()`. */
export interface Activity {
  x: number;
  y: number;
  hp: number;
  movedAt: number;
  hitAt: number;
  /** The last change of health, and when it began. */
  change: number;
  changedAt: number;
}

/** Updates the last frame's activity with `sprites`, and forgets the entities that have gone. */
export function trackActivity(
  last: Map<string, Activity>,
  sprites: Sprite[],
  now: number,
  isTop: boolean,
): Map<string, Activity> {
  const next = new Map<string, Activity>();
  for (const { id, x, y, hp } of sprites) {
    const activity = last.get(id) ?? {
      x,
      y,
      hp,
      movedAt: -Infinity,
      hitAt: -Infinity,
      change: 0,
      changedAt: -Infinity,
    };
    if (x !== activity.x || (isTop && y !== activity.y)) activity.movedAt = now;
    const change = hp - activity.hp;
    if (change < 0) activity.hitAt = now;
    // A respawn is not shown as healing.
    if (change && Number.isFinite(change) && activity.hp > 0) {
      if (now - activity.changedAt < MERGE_MS && change * activity.change > 0) activity.change += change;
      else Object.assign(activity, { change, changedAt: now });
    }
    activity.x = x;
    activity.y = y;
    activity.hp = hp;
    next.set(id, activity);
  }
  return next;
}
