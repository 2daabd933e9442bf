import type { Box } from "../terrain/map.js";
import type { Point } from "../movement/movement.js";

/** A box is made smaller by this, so that what only shares an edge with it does not enter it. */
export const HAIR = 1 / 1024;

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
export function entry(x: number, y: number, dx: number, dy: number, box: Box, pad: number): number {
  const left = box.left - pad - x;
  const right = box.right + pad - x;
  const top = box.top - pad - y;
  const bottom = box.bottom + pad - y;
  if ((dx === 0 && (left > 0 || right < 0)) || (dy === 0 && (top > 0 || bottom < 0))) return Infinity;
  let enters = 0;
  let leaves = 1;
  if (dx !== 0) {
    enters = Math.max(enters, (dx > 0 ? left : right) / dx);
    leaves = Math.min(leaves, (dx > 0 ? right : left) / dx);
  }
  if (dy !== 0) {
    enters = Math.max(enters, (dy > 0 ? top : bottom) / dy);
    leaves = Math.min(leaves, (dy > 0 ? bottom : top) / dy);
  }
  return enters <= leaves ? enters : Infinity;
}

/** The box of a body with its feet at a point. */
export function boxAt({ halfWidth, height }: { halfWidth: number; height: number }, x: number, y: number): Box {
  return { left: x - halfWidth, right: x + halfWidth, top: y - height, bottom: y };
}

export function padded({ left, right, top, bottom }: Box, across: number, down: number): Box {
  return { left: left - across, right: right + across, top: top - down, bottom: bottom + down };
}

export function isWithin({ x, y }: Point, radius: number, { left, right, top, bottom }: Box): boolean {
  const dx = Math.max(left - x, 0, x - right);
  const dy = Math.max(top - y, 0, y - bottom);
  return dx * dx + dy * dy < radius * radius;
}
