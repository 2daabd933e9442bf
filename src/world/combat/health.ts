import type { Pool } from "../entities/pool.js";

/* Health is the param `hp`. A kind that does not declare it cannot be hurt. */

export function hpOf({ hp, driver }: Pool, id: number): number {
  return hp ? driver.read(id, hp) : 0;
}

export function isAlive(pool: Pool, id: number): boolean {
  return pool.hp === undefined || hpOf(pool, id) > 0;
}

/** A projectile with no hp is nobody's target, and is touched only by those that name its kind. */
export function isIntangible(pool: Pool, id: number): boolean {
  return pool.projectiles > 0 && pool.hp === undefined && pool.body(id).shooter !== 0;
}

export function canBeHit(pool: Pool, id: number): boolean {
  return hpOf(pool, id) > 0 && !(pool.immune && pool.driver.read(id, pool.immune));
}

/** An NPC may be spawned with another full hp. A player that joins with less is only wounded. */
export function fullHp(pool: Pool, id: number): number {
  const given = pool.isPlayer && !pool.context.past.joinedHpIsFull ? undefined : pool.given.get(id)?.hp;
  return Number(given ?? pool.spawnOf(id)?.params?.hp ?? pool.hp?.initial ?? 0);
}

/** The decimal that was meant, so that ten blows of 0.1 take exactly 1. A true fraction such as a third stays as it is. */
export function withoutError(value: number): number {
  const decimal = Math.round(value * 1e6) / 1e6;
  return Math.abs(value - decimal) < 1e-8 ? decimal : value;
}

export function setHp({ hp, driver }: Pool, id: number, value: number): void {
  if (hp) driver.write(id, hp, value);
}

/** Returns the hp that it really lost. `trigger` is fired beside `hit`. */
export function hurt(pool: Pool, id: number, damage: number, trigger?: string, source = 0, angle = 0): number {
  const before = hpOf(pool, id);
  const { looseHp } = pool.context.past;
  setHp(pool, id, Math.max(0, looseHp ? before - damage : withoutError(before - Math.max(0, damage))));
  // Infinite hp less infinite hp is no number.
  const lost = (looseHp ? before - hpOf(pool, id) : withoutError(before - hpOf(pool, id))) || 0;
  const fields = pool.context.past.silentContact ? undefined : { damage: lost, source, angle };
  pool.fire(id, "hit", fields);
  if (trigger !== undefined) pool.fire(id, trigger, fields);
  pool.report(id, "affected");
  return lost;
}
