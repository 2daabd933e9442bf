import type { Sprite } from "../../../client/index.js";

/** Changes of health that follow each other within this are shown as one. */
const MERGE_MS = 250;

/** What an entity has just done, which its state does not say. Times are the page's. */
export interface Recent {
  x: number;
  y: number;
  hp: number;
  movedAt: number;
  hitAt: number;
  /** The last change of health, and when it began. */
  change: number;
  changedAt: number;
}

/** What is known of each of `sprites`, given what was known at the last frame. */
export function track(last: Map<string, Recent>, sprites: Sprite[], now: number, isTop: boolean): Map<string, Recent> {
  const next = new Map<string, Recent>();
  for (const { id, x, y, hp } of sprites) {
    const recent = last.get(id) ?? { x, y, hp, movedAt: -Infinity, hitAt: -Infinity, change: 0, changedAt: -Infinity };
    if (x !== recent.x || (isTop && y !== recent.y)) recent.movedAt = now;
    const change = hp - recent.hp;
    if (change < 0) recent.hitAt = now;
    // Coming back to life is no healing.
    if (change && Number.isFinite(change) && recent.hp > 0) {
      if (now - recent.changedAt < MERGE_MS && change * recent.change > 0) recent.change += change;
      else Object.assign(recent, { change, changedAt: now });
    }
    recent.x = x;
    recent.y = y;
    recent.hp = hp;
    next.set(id, recent);
  }
  return next;
}
