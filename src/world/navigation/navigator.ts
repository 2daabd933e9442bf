import type { Body } from "../entities/body.js";
import type { Point } from "../movement/movement.js";
import type { Collider } from "../terrain/collider.js";
import { FlowField } from "./flow-field.js";
import { Nodes } from "./nodes.js";
import { Regions } from "./regions.js";

/** So many players have a flow field in one tick. Those who follow any other search for themselves. */
const MAX_FIELDS = 16;
/** How far ahead a follower feels for the corner of a wall, in pixels. */
const FEELER = 8;

interface Followed {
  player: number;
  /** The last tick in which it was followed. */
  tick: number;
  field: FlowField;
  /** Where its followers go: to the player, or as near as they fit. */
  end: Point;
}

/** What bodies of one size find their way by. */
export class Navigator {
  readonly nodes: Nodes;
  readonly regions: Regions;
  private readonly followed: Followed[] = [];
  private readonly point = { x: 0, y: 0 };

  constructor(readonly collider: Collider) {
    this.nodes = new Nodes(collider);
    this.regions = new Regions(this.nodes);
  }

  /** Where to head for, to get to a player that is at `x` and `y`. It is good until the next call. Undefined if no field has a way. */
  toward(player: number, x: number, y: number, tick: number, body: Body): Point | undefined {
    const { nodes, collider } = this;
    const followed = this.followedAt(player, x, y, tick);
    const { x: fromX, y: fromY } = body;
    const column = nodes.columnOf(fromX);
    const row = nodes.rowOf(fromY);
    if (!followed?.field.find(column, row)) return undefined;
    const { goal, waypoint, next } = followed.field;
    const far = waypoint.x === goal.x && waypoint.y === goal.y ? followed.end : this.feetAt(waypoint.x, waypoint.y);
    // The line is clear from the middle of its node, which is not quite where it stands.
    const dx = far.x - fromX;
    const dy = far.y - fromY;
    const share = Math.min(1, FEELER / Math.max(1, Math.abs(dx), Math.abs(dy)));
    const feltX = fromX + Math.sign(dx) * Math.ceil(Math.abs(dx) * share);
    const feltY = fromY + Math.sign(dy) * Math.ceil(Math.abs(dy) * share);
    if (collider.isClearBetween(fromX, fromY, feltX, feltY)) return far;
    const near = this.feetAt(next.x, next.y);
    return collider.isClearBetween(fromX, fromY, near.x, near.y) ? near : this.feetAt(column, row);
  }

  private feetAt(column: number, row: number): Point {
    this.point.x = this.nodes.xOf(column);
    this.point.y = this.nodes.yOf(row);
    return this.point;
  }

  private followedAt(player: number, x: number, y: number, tick: number): Followed | undefined {
    for (const one of this.followed)
      if (one.player === player) return one.tick === tick ? one : this.lead(one, x, y, tick);
    if (this.followed.length < MAX_FIELDS)
      this.followed.push({ player, tick: -1, field: new FlowField(this.regions), end: { x, y } });
    const spare = this.followed.findLast((one) => one.tick !== tick);
    return spare && this.lead(Object.assign(spare, { player }), x, y, tick);
  }

  private lead(followed: Followed, x: number, y: number, tick: number): Followed {
    const goal = this.regions.nodeFor(x, y);
    followed.tick = tick;
    followed.field.leadTo(goal);
    followed.end = this.nodes.approach(goal, { x, y });
    return followed;
  }
}
