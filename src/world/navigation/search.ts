import type { Box } from "../terrain/map.js";
import { MinHeap } from "./heap.js";
import type { Node } from "./nodes.js";
import type { Region, Regions } from "./regions.js";

/* A* on regions and on nodes. Each gives the way to its goal or, if there is none, to the nearest that it has reached. */

/** A search of regions gives up after this many, which in the open is a map of 5,000 by 5,000 tiles. */
const MAX_REGIONS = 24_000;
const STRAIGHT = 10;
const DIAGONAL = 14;
/** Overrating what is left makes a search much smaller, and its way only a little longer. */
const GREED = 1.25;
const STEPS_X = [1, -1, 0, 0, 1, -1, 1, -1];
const STEPS_Y = [0, 0, 1, -1, 1, 1, -1, -1];

export interface Found<T> {
  /** From the start on. */
  way: T[];
  isReached: boolean;
  /** How many were looked at. It depends on the walls alone, and so can bound the work of a tick. */
  work: number;
}

const heap = new MinHeap();

function octile(dx: number, dy: number): number {
  return STRAIGHT * Math.max(Math.abs(dx), Math.abs(dy)) + (DIAGONAL - STRAIGHT) * Math.min(Math.abs(dx), Math.abs(dy));
}

/** How far a region's box is from a node, squared. */
function gapTo({ box }: Region, { x, y }: Node): number {
  const dx = Math.max(box.left - x, 0, x - box.right);
  const dy = Math.max(box.top - y, 0, y - box.bottom);
  return dx * dx + dy * dy;
}

export function searchRegions(regions: Regions, start: Region, goal: Node): Found<Region> {
  const end = regions.regionAt(goal.x, goal.y);
  const seen = [{ region: start, cost: 0, from: -1, isDone: false }];
  const indexes = new Map([[start, 0]]);
  let best = 0;
  let work = 0;
  heap.size = 0;
  heap.push(0, 0);
  while (heap.size > 0 && work < MAX_REGIONS && seen[best].region !== end) {
    const index = heap.pop();
    const { region, cost, isDone } = seen[index];
    if (isDone) continue;
    seen[index].isDone = true;
    work++;
    if (region === end || gapTo(region, goal) < gapTo(seen[best].region, goal)) best = index;
    for (const next of region.links ?? regions.linksOf(region)) {
      const nextCost = cost + octile(next.x - region.x, next.y - region.y);
      const known = indexes.get(next) ?? seen.length;
      if (known === seen.length) indexes.set(next, known);
      else if (seen[known].isDone || seen[known].cost <= nextCost) continue;
      seen[known] = { region: next, cost: nextCost, from: index, isDone: false };
      heap.push((nextCost + GREED * octile(goal.x - next.x, goal.y - next.y)) | 0, known);
    }
  }
  const way = [];
  for (let index = best; index >= 0; index = seen[index].from) way.push(seen[index].region);
  // A region takes about as long as four nodes.
  return { way: way.reverse(), isReached: seen[best].region === end, work: 4 * work };
}

/** By a node's index in the window. A node is seen in this search if its mark is `2 * searches`, and done if it is one more. */
let marks = new Int32Array(0);
let costs = new Int32Array(0);
let arrivals = new Uint8Array(0);
let searches = 0;

/** Keeps within `window`, edges included, and cuts no corner of a wall. With `until`, it ends as it enters that region. */
export function searchNodes(regions: Regions, window: Box, start: Node, goal: Node, until?: Region): Found<Node> {
  const { left, top, right, bottom } = window;
  const width = right - left + 1;
  const area = width * (bottom - top + 1);
  if (area > marks.length || searches > 2 ** 29)
    [marks, costs, arrivals, searches] = [new Int32Array(area), new Int32Array(area), new Uint8Array(area), 0];
  const seen = 2 * ++searches;
  const first = (start.y - top) * width + start.x - left;
  let best = first;
  let bestGap = Infinity;
  let work = 0;
  costs[first] = 0;
  heap.size = 0;
  heap.push(0, first);
  while (heap.size > 0 && bestGap > 0) {
    const at = heap.pop();
    if (marks[at] > seen) continue;
    marks[at] = seen + 1;
    work++;
    const y = top + ((at / width) | 0);
    const x = left + at - (y - top) * width;
    const gap =
      until && regions.regionAt(x, y) === until ? 0 : (x - goal.x) * (x - goal.x) + (y - goal.y) * (y - goal.y);
    if (gap < bestGap) [best, bestGap] = [at, gap];
    // A bit for each straight step that is open.
    let open = 0;
    for (let step = 0; step < 8; step++) {
      const nextX = x + STEPS_X[step];
      const nextY = y + STEPS_Y[step];
      if (step >= 4 && !((open >> (step & 1)) & (open >> (step >> 1)) & 1)) continue;
      if (nextX < left || nextX > right || nextY < top || nextY > bottom) continue;
      const next = at + STEPS_Y[step] * width + STEPS_X[step];
      if (marks[next] < seen && !regions.isOpen(nextX, nextY)) continue;
      open |= 1 << step;
      const cost = costs[at] + (step < 4 ? STRAIGHT : DIAGONAL);
      if (marks[next] > seen || (marks[next] === seen && costs[next] <= cost)) continue;
      marks[next] = seen;
      costs[next] = cost;
      arrivals[next] = step;
      heap.push((cost + GREED * octile(goal.x - nextX, goal.y - nextY)) | 0, next);
    }
  }
  const way = [];
  for (let at = best; ; at -= STEPS_Y[arrivals[at]] * width + STEPS_X[arrivals[at]]) {
    way.push({ x: left + (at % width), y: top + Math.floor(at / width) });
    if (at === first) return { way: way.reverse(), isReached: bestGap === 0, work };
  }
}
