import { type Body, NONE } from "../body.js";
import type { Kind } from "../rules.js";
import type { Terrain } from "./terrain.js";
import { travel } from "../travel.js";

const FASTEST_FALL = 1200;

/** Moves bodies of one size through the terrain, in whole pixels. */
export class Physics {
  readonly half: number;
  readonly height: number;

  constructor(
    readonly terrain: Terrain,
    kind: Pick<Kind, "width" | "height">,
    private readonly tickRate: number,
    private readonly gravity: number,
  ) {
    this.half = Math.ceil(kind.width / 2);
    this.height = kind.height;
  }

  step(body: Body): void {
    if (body.vx !== 0) this.walk(body);
    if (body.air > 0 || body.vy < 0 || this.toFloor(body.x, body.y, 1) > 0) this.fall(body);
    body.at++;
  }

  toWall(x: number, y: number, direction: number, most: number): number {
    return this.terrain.toWall(this.front(x, direction), y - this.height, y, direction, most);
  }

  toLedge(x: number, y: number, direction: number, most: number): number {
    return this.terrain.toLedge(this.front(x, direction), y, direction, most);
  }

  toFloor(x: number, y: number, most: number): number {
    return this.terrain.toFloor(x - this.half, x + this.half, y, most);
  }

  /** How far the body can go on walking before any wall, ledge or goal could matter; at most `most`. */
  clearRun(body: Body, most: number): number {
    const { x, y, facing, goal } = body;
    if (body.air > 0 || body.vx * facing <= 0) return 0;
    const toGoal = goal === NONE ? most : Math.min(most, Math.abs(goal - x));
    return Math.max(0, this.toLedge(x, y, facing, this.toWall(x, y, facing, toGoal)) - 1);
  }

  /** The first pixel outside the body. */
  private front(x: number, direction: number): number {
    return direction > 0 ? x + this.half : x - this.half - 1;
  }

  private walk(body: Body): void {
    const { x, y, vx, at, goal } = body;
    const direction = vx > 0 ? 1 : -1;
    const wanted = Math.abs(travel(vx, at, at + 1, this.tickRate));
    // Looking one pixel further stops it in the tick it touches, so that it is never seen pressing on a wall.
    let free = this.toWall(x, y, direction, wanted + 1);
    if (goal !== NONE) {
      free = Math.min(free, Math.abs(goal - x));
      if (body.air === 0) free = this.toLedge(x, y, direction, free);
    }
    body.x = x + direction * Math.min(free, wanted);
    if (free > wanted) return;
    body.vx = 0;
    body.goal = NONE;
  }

  /** Timed from the take-off, so that every jump is the same. */
  private fall(body: Body): void {
    const { x, y, vy, air } = body;
    const { tickRate } = this;
    body.air = air + 1;
    body.vy = Math.min(FASTEST_FALL, vy + travel(this.gravity, air, air + 1, tickRate));
    const dy = travel((vy + body.vy) / 2, air, air + 1, tickRate);
    if (dy < 0 || body.vy < 0) {
      const free = this.terrain.toCeiling(x - this.half, x + this.half, y - this.height, -dy);
      body.y = y - free;
      if (free < -dy) body.vy = 0;
    } else {
      const free = this.toFloor(x, y, dy + 1);
      body.y = y + Math.min(free, dy);
      if (free <= dy) body.vy = body.air = 0;
    }
  }
}
