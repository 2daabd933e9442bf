import type { Point } from "../movement/movement.js";
import type { Box } from "../terrain/map.js";
import type { Node } from "./nodes.js";
import { type Regions, SECTOR_BITS } from "./regions.js";
import { type Found, searchNodes, searchRegions } from "./search.js";

/** A goal within so many nodes is first looked for in a small window, which reaches this far round both ends. */
const NEAR = 24;
const NEAR_MARGIN = 8;
/** A leg leads this many regions on. */
const REGIONS_PER_LEG = 2;
/** Regions beyond these are searched for again, so that a path is small enough to be sent and stored. */
const MAX_ROUTE = 64;
const SECTOR = 1 << SECTOR_BITS;

/** What is known of the way to a destination. Both lists hold pairs of `x` and `y`, and the next comes first. */
export interface Plan {
  /** In pixels: the turns of the present leg. */
  points: number[];
  /** In nodes: the regions that come after this leg. */
  route: number[];
  /** Whether this leg ends at the destination, or as near to it as there is a way. */
  isLast: boolean;
}

/** Fills `plan` with the next leg, along its route if it has one. Returns how much work that was. */
export function planLeg(regions: Regions, plan: Plan, from: Point, to: Point): number {
  return new Leg(regions, plan, from, to).find();
}

class Leg {
  private work = 0;
  private readonly start: Node;
  private readonly goal: Node;

  constructor(
    private readonly regions: Regions,
    private readonly plan: Plan,
    private readonly from: Point,
    private readonly to: Point,
  ) {
    this.start = regions.nodeFor(from.x, from.y);
    this.goal = regions.nodeFor(to.x, to.y, this.start);
  }

  find(): number {
    const { plan, from, to, start, goal, regions } = this;
    const region = regions.regionAt(start.x, start.y);
    if (!region || this.isClear(from, to)) {
      Object.assign(plan, { points: [to.x, to.y], route: [], isLast: true });
      return this.work;
    }
    const isNear = Math.max(Math.abs(goal.x - start.x), Math.abs(goal.y - start.y)) <= NEAR;
    const near = isNear && plan.route.length === 0 && this.search(around([start, goal], NEAR_MARGIN), goal);
    if (near && near.isReached) return this.take(near, true);

    if (plan.route.length <= 2 * REGIONS_PER_LEG) {
      const { way, work } = searchRegions(regions, region, goal);
      this.work += work;
      plan.route = way.slice(1, 1 + MAX_ROUTE).flatMap(({ x, y }) => [x, y]);
    }
    const isLast = plan.route.length <= 2 * REGIONS_PER_LEG;
    const passed = [start, ...pairsOf(plan.route.splice(0, 2 * REGIONS_PER_LEG))];
    const end = passed.at(-1)!;
    // The nearest place to a goal that cannot be reached may be just over the edge of a sector.
    if (isLast) return this.take(this.search(sectorsAround(passed, 1), goal), true);
    const found = this.search(sectorsAround(passed, 0), end, true);
    if (found.isReached) return this.take(found, false);
    // It has been pushed off its route.
    plan.route = [];
    return this.find();
  }

  private search(window: Box, goal: Node, untilItsRegion = false): Found<Node> {
    const { regions, start } = this;
    const found = searchNodes(
      regions,
      window,
      start,
      goal,
      untilItsRegion ? regions.regionAt(goal.x, goal.y) : undefined,
    );
    this.work += found.work;
    return found;
  }

  /** Keeps only the turns that walls force, so that the way cuts across open ground. */
  private take({ way }: Found<Node>, isLast: boolean): number {
    const { nodes } = this.regions;
    const isTurn = (node: Node, i: number) =>
      i === 0 ||
      i === way.length - 1 ||
      way[i - 1].x + way[i + 1].x !== 2 * node.x ||
      way[i - 1].y + way[i + 1].y !== 2 * node.y;
    const turns = way.filter(isTurn).map(({ x, y }) => ({ x: nodes.xOf(x), y: nodes.yOf(y) }));
    if (isLast) turns.push(nodes.approach(way.at(-1)!, this.to));
    const points: number[] = [];
    for (let i = 0, anchor = this.from; i < turns.length; i++) {
      if (i + 1 < turns.length && this.isClear(anchor, turns[i + 1])) continue;
      anchor = turns[i];
      points.push(anchor.x, anchor.y);
    }
    Object.assign(this.plan, { points, isLast });
    return this.work;
  }

  private isClear(from: Point, to: Point): boolean {
    const { collider, tileWidth, tileHeight } = this.regions.nodes;
    this.work += 1 + ((Math.abs(to.x - from.x) / tileWidth + Math.abs(to.y - from.y) / tileHeight) >> 3);
    return collider.isClearLine(from.x, from.y, to.x, to.y);
  }
}

function pairsOf(numbers: number[]): Node[] {
  return Array.from({ length: numbers.length / 2 }, (_, i) => ({ x: numbers[2 * i], y: numbers[2 * i + 1] }));
}

function around(nodes: Node[], margin: number): Box {
  const [xs, ys] = [nodes.map(({ x }) => x), nodes.map(({ y }) => y)];
  return {
    left: Math.min(...xs) - margin,
    right: Math.max(...xs) + margin,
    top: Math.min(...ys) - margin,
    bottom: Math.max(...ys) + margin,
  };
}

/** The whole sectors that hold these nodes, and `more` on each side. */
function sectorsAround(nodes: Node[], more: number): Box {
  const { left, right, top, bottom } = around(nodes, more * SECTOR);
  return { left: left & -SECTOR, right: right | (SECTOR - 1), top: top & -SECTOR, bottom: bottom | (SECTOR - 1) };
}
