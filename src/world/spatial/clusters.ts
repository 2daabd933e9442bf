import type { Box } from "../terrain/map.js";
import type { Point } from "../movement/movement.js";

/** A cluster is no wider or higher than 1,024 pixels. */
const SIZE_BITS = 10;

/** Points that are near enough to share one search. They are in order of `x`, and the box just holds them. */
export interface Cluster<T extends Point> extends Box {
  members: T[];
}

function byBandAndX(a: Point, b: Point): number {
  return (a.y >> SIZE_BITS) - (b.y >> SIZE_BITS) || a.x - b.x;
}

/** It sorts `points`. */
export function clustersOf<T extends Point>(points: T[]): Cluster<T>[] {
  const clusters: Cluster<T>[] = [];
  let last: Cluster<T> | undefined;
  for (const point of points.sort(byBandAndX)) {
    const { x, y } = point;
    if (last && y >> SIZE_BITS === last.top >> SIZE_BITS && x - last.left < 1 << SIZE_BITS) {
      last.members.push(point);
      last.right = x;
      last.top = Math.min(last.top, y);
      last.bottom = Math.max(last.bottom, y);
    } else {
      last = { left: x, right: x, top: y, bottom: y, members: [point] };
      clusters.push(last);
    }
  }
  return clusters;
}
