import type { Herd } from "../entities/pool.js";

/* Health is the param `hp`. A kind that does not declare it cannot be hurt. */

export function hpOf({ hp, driver }: Herd, id: number): number {
  return hp ? driver.read(id, hp) : 0;
}

export function isAlive(herd: Herd, id: number): boolean {
  return herd.hp === undefined || hpOf(herd, id) > 0;
}

export function canBeHit(herd: Herd, id: number): boolean {
  return hpOf(herd, id) > 0 && !(herd.immune && herd.driver.read(id, herd.immune));
}

export function fullHp(herd: Herd, id: number): number {
  return Number(herd.given.get(id)?.hp ?? herd.spawnOf(id)?.params?.hp ?? herd.hp?.initial ?? 0);
}

export function setHp({ hp, driver }: Herd, id: number, value: number): void {
  if (hp) driver.write(id, hp, value);
}

/** Returns the hp that it really lost. `trigger` is fired beside `hit`. */
export function hurt(herd: Herd, id: number, damage: number, trigger?: string, source = 0, angle = 0): number {
  const before = hpOf(herd, id);
  setHp(herd, id, Math.max(0, before - damage));
  // Infinite hp less infinite hp is no number.
  const lost = before - hpOf(herd, id) || 0;
  const fields = herd.context.edition.tellsOfContact ? { damage: lost, source, angle } : undefined;
  herd.fire(id, "hit", fields);
  if (trigger !== undefined) herd.fire(id, trigger, fields);
  herd.report(id, "affected");
  return lost;
}
