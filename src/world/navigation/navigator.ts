import { type Body, NONE } from "../entities/body.js";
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
  /** The place and the walls that `field` and `end` are for. */
  x: number;
  y: number;
  wallsVersion: number;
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
    const followed = this.followedFor(player, tick);
    if (!followed) return undefined;
    followed.tick = tick;
    this.lead(followed, x, y);
    const { x: fromX, y: fromY } = body;
    const column = nodes.columnOf(fromX);
    const row = nodes.rowOf(fromY);
    if (!followed.field.find(column, row)) return undefined;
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

  /** Its field, or else a new one, or the one that has gone unused for longest. */
  private followedFor(player: number, tick: number): Followed | undefined {
    const { followed } = this;
    for (const one of followed) if (one.player === player) return one;
    if (followed.length < MAX_FIELDS) {
      const field = new FlowField(this.regions);
      followed.push({ player, tick: -1, x: NONE, y: NONE, wallsVersion: -1, field, end: { x: 0, y: 0 } });
    }
    const oldest = followed.reduce((a, b) => (b.tick < a.tick ? b : a));
    return oldest.tick === tick ? undefined : Object.assign(oldest, { player });
  }

  private lead(followed: Followed, x: number, y: number): void {
    const wallsVersion = this.collider.blocks.version;
    if (followed.x === x && followed.y === y && followed.wallsVersion === wallsVersion) return;
    const goal = this.regions.nodeFor(x, y);
    followed.field.leadTo(goal);
    Object.assign(followed, { x, y, wallsVersion, end: this.nodes.approach(goal, { x, y }) });
  }
}
