/* What a stick means, on a screen or a gamepad. Each axis runs from -1 to 1, with y down. */
import type { Sampler } from "../../../client/internal.js";

const DEAD_ZONE = 0.3;
/** The sine of 22.5°, which gives each of the eight ways the same share of the circle. */
const OFF_AXIS = 0.383;

export function directionsOf(x: number, y: number): string[] {
  const length = Math.hypot(x, y);
  if (length < DEAD_ZONE) return [];
  const along = (value: number, less: string, more: string) =>
    Math.abs(value) > OFF_AXIS * length ? [value < 0 ? less : more] : [];
  return [...along(x, "left", "right"), ...along(y, "up", "down")];
}

/** Returns whether the stick is pushed. One that is let go leaves the aim as it was. */
export function aimWith(sampler: Sampler, x: number, y: number): boolean {
  if (Math.hypot(x, y) < DEAD_ZONE) return false;
  sampler.aim = () => (Math.atan2(y, x) * 180) / Math.PI;
  return true;
}
