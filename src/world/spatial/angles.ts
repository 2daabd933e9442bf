import type { Point } from "../movement/movement.js";

/* Angles are whole degrees, 0 to the right and 90 down. They go through a table, since engines differ in Math.sin. */

const ONE = 16384;
/** The sine of each degree from 0 to 90, times ONE. */
const SINES = [
  0, 286, 572, 857, 1143, 1428, 1713, 1997, 2280, 2563, 2845, 3126, 3406, 3686, 3964, 4240, 4516, 4790, 5063, 5334,
  5604, 5872, 6138, 6402, 6664, 6924, 7182, 7438, 7692, 7943, 8192, 8438, 8682, 8923, 9162, 9397, 9630, 9860, 10087,
  10311, 10531, 10749, 10963, 11174, 11381, 11585, 11786, 11982, 12176, 12365, 12551, 12733, 12911, 13085, 13255, 13421,
  13583, 13741, 13894, 14044, 14189, 14330, 14466, 14598, 14726, 14849, 14968, 15082, 15191, 15296, 15396, 15491, 15582,
  15668, 15749, 15826, 15897, 15964, 16026, 16083, 16135, 16182, 16225, 16262, 16294, 16322, 16344, 16362, 16374, 16382,
  16384,
];

export function wholeAngle(degrees: number): number {
  return ((Math.round(degrees) % 360) + 360) % 360;
}

function sine(degrees: number): number {
  const half = degrees % 180;
  const size = SINES[half <= 90 ? half : 180 - half];
  return degrees < 180 ? size : -size;
}

/** 1 if a whole angle points to the right at all, -1 if to the left, and else 0. */
export function signAcross(angle: number): number {
  return Math.sign(sine((angle + 90) % 360)) | 0;
}

/** The same for down and up. */
export function signDown(angle: number): number {
  return Math.sign(sine(angle)) | 0;
}

/** The whole pixels across and down of a length at an angle. */
export function vectorOf(degrees: number, length: number): Point {
  const angle = wholeAngle(degrees);
  const part = (ratio: number) => Math.sign(ratio * length) * Math.round(Math.abs(ratio * length) / ONE) + 0;
  return { x: part(sine((angle + 90) % 360)), y: part(sine(angle)) };
}

/** For each share of the way from across to down, in 256ths, a degree that is not past it. */
const DEGREES_BY_SHARE = Uint8Array.from({ length: 257 }, (_, share) =>
  Math.max(
    0,
    SINES.findLastIndex((sine, degree) => 256 * sine < share * (sine + SINES[90 - degree])),
  ),
);

/** The nearest whole angle; 0 for no direction. */
export function angleOf(dx: number, dy: number): number {
  const across = Math.abs(dx);
  const down = Math.abs(dy);
  // The cross product with a degree's direction falls as the degree grows, and is 0 at the true angle.
  let low = DEGREES_BY_SHARE[((256 * down) / (across + down)) | 0];
  let next = down * SINES[89 - low] - across * SINES[low + 1];
  if (next > 0 && low < 89) next = down * SINES[89 - ++low] - across * SINES[low + 1];
  const acute = down * SINES[90 - low] - across * SINES[low] <= -next ? low : low + 1;
  const half = dx < 0 ? 180 - acute : acute;
  return dy < 0 ? (360 - half) % 360 : half;
}
