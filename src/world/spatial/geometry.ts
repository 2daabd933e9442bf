import type { Box } from "../terrain/map.js";
import type { Point } from "../movement/movement.js";

export function boxAround({ x, y }: Point, dx: number, dy: number, pad: number): Box {
  return {
    left: Math.min(x, x + dx) - pad,
    right: Math.max(x, x + dx) + pad,
    top: Math.min(y, y + dy) - pad,
    bottom: Math.max(y, y + dy) + pad,
  };
}

/** Edges included. */
export function holds({ left, right, top, bottom }: Box, x: number, y: number): boolean {
  return x >= left && x <= right && y >= top && y <= bottom;
}

export function overlap(a: Box, b: Box): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

/** The share of its way at which a line enters a box that is `pad` larger all round; Infinity if it never does. */
export function entry({ x, y }: Point, dx: number, dy: number, box: Box, pad: number): number {
  let enters = 0;
  let leaves = 1;
  for (const [from, way, low, high] of [
    [x, dx, box.left - pad, box.right + pad],
    [y, dy, box.top - pad, box.bottom + pad],
  ]) {
    if (way === 0 && (from < low || from > high)) return Infinity;
    if (way === 0) continue;
    enters = Math.max(enters, Math.min((low - from) / way, (high - from) / way));
    leaves = Math.min(leaves, Math.max((low - from) / way, (high - from) / way));
  }
  return enters <= leaves ? enters : Infinity;
}

export function isWithin({ x, y }: Point, radius: number, { left, right, top, bottom }: Box): boolean {
  const dx = Math.max(left - x, 0, x - right);
  const dy = Math.max(top - y, 0, y - bottom);
  return dx * dx + dy * dy < radius * radius;
}
