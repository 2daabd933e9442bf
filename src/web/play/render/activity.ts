import type { Sprite } from "../../../client/index.js";

/** Changes of health that follow each other within this are shown as one. */
const MERGE_MS = 250;

/** When an entity last moved and its health last changed. Times are from `performance.now()`. */
export interface Activity {
  x: number;
  y: number;
  hp: number;
  seenAt: number;
  movedAt: number;
  hitAt: number;
  /** The last change of health, and when it began. */
  change: number;
  changedAt: number;
}

/** Updates the activity of each of `sprites`, by id, and forgets the entities that have gone. */
export function trackActivity(all: Map<string, Activity>, sprites: Sprite[], now: number, isTop: boolean): void {
  for (const { id, x, y, hp } of sprites) {
    let activity = all.get(id);
    if (!activity) {
      activity = { x, y, hp, seenAt: now, movedAt: -Infinity, hitAt: -Infinity, change: 0, changedAt: -Infinity };
      all.set(id, activity);
    }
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
    activity.seenAt = now;
  }
  if (all.size > sprites.length) for (const [id, { seenAt }] of all) if (seenAt !== now) all.delete(id);
}
