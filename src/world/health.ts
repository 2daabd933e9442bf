import type { Herd } from "./herd.js";

/* Health is the param `hp`. A kind that does not declare it cannot be hurt. */

export function hpOf({ hp, driver }: Herd, id: number): number {
  return hp ? driver.read(id, hp) : 0;
}

export function isAlive(herd: Herd, id: number): boolean {
  return herd.hp === undefined || hpOf(herd, id) > 0;
}

export function fullHp(herd: Herd, id: number): number {
  return Number(herd.spawnOf(id)?.params?.hp ?? herd.hp?.initial ?? 0);
}

export function setHp({ hp, driver }: Herd, id: number, value: number): void {
  if (hp) driver.write(id, hp, value);
}

export function hurt(herd: Herd, id: number, damage: number, trigger?: string): void {
  setHp(herd, id, Math.max(0, hpOf(herd, id) - damage));
  herd.fire(id, "hit");
  if (trigger !== undefined) herd.fire(id, trigger);
  herd.report(id, "affected");
}
