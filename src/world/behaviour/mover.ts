import { vectorOf } from "../spatial/angles.js";
import { MAX_INDEXED } from "../entities/body.js";
import type { Pool } from "../entities/pool.js";
import { followByTiles } from "../past/follow.js";
import { inWorld, locate } from "./places.js";
import { isStunned } from "../movement/pace.js";
import { drop, placeBody, respawn } from "../movement/physics.js";
import * as steering from "../movement/steering.js";

/** A length at which whole pixels tell all whole degrees apart. */
const UNIT = 16384;

/**
 * An axis that is left out keeps its speed.
 * @inline
 */
export interface Velocity {
  x?: number;
  y?: number;
  angle?: number;
  speed?: number;
}

/** @inline */
export interface MoveTo {
  x?: number;
  y?: number;
  /** A ref, or the name of objects in the map. */
  place?: number | string;
  speed: number;
}

const DEFAULT_PATROL = [96, -96];
const FAR = 4096;

/** The part of an `Actor` that moves its own body. */
export class Mover {
  /** @internal */
  id = 0;
  /** @internal */
  readonly pool: Pool;

  /** @internal */
  constructor(pool: Pool) {
    this.pool = pool;
  }

  /** @internal */
  protected get body() {
    return this.pool.body(this.id);
  }

  /** The x of its feet, in pixels. */
  get x(): number {
    return this.body.x;
  }

  /** The y of its feet, in pixels. It grows downwards. */
  get y(): number {
    return this.body.y;
  }

  /** 1 if it faces right, and -1 if it faces left. */
  get facing(): number {
    return this.body.facing;
  }

  /** Stops walking. */
  stop(): void {
    this.walk(0);
  }

  /** Goes the way it faces until told otherwise or stopped by a wall. It will walk off a ledge. */
  walk(speed: number): void {
    steering.walk(this.pool.movement, this.body, speed);
  }

  /** Goes to `x`, or as near as walls and ledges let it; then `arrived` is true. */
  walkTo(x: number, speed: number): void {
    if (Number.isNaN(Number(x))) throw new RangeError(`walkTo was given ${x} for x`);
    this.goTo(x, this.y, speed);
  }

  /** Faces right if `direction` is above 0, and left if it is below. */
  face(direction: number): void {
    if (!isStunned(this.body)) steering.face(this.pool.movement, this.body, direction, 0);
  }

  /** Faces an angle in degrees. Seen from the side, that is to the left or the right. */
  turnTo(angle: number): void {
    if (!Number.isFinite(angle)) throw new RangeError(`angle is ${angle}`);
    const { x, y } = vectorOf(angle, UNIT);
    if (!isStunned(this.body)) steering.face(this.pool.movement, this.body, x, y);
  }

  /** Faces the opposite way. */
  turn(): void {
    if (!isStunned(this.body)) steering.turn(this.pool.movement, this.body);
  }

  /** Moves a player at `speed` as its input's `moveX` and `moveY` say. Call it in `physics`. */
  move(speed: number): void {
    const { moveX, moveY } = this.pool.frame;
    if (isStunned(this.body)) steering.steer(this.pool.movement, this.body, 0, 0, speed);
    else steering.steer(this.pool.movement, this.body, moveX, moveY, speed);
  }

  /** Slows it by one tick's worth of `deceleration`, which is in pixels a second squared. */
  brake(deceleration: number): void {
    steering.brake(this.pool.movement, this.body, Math.ceil(deceleration / this.pool.tickRate));
  }

  /** Launches it upwards at `speed`, in pixels a second. */
  jump(speed: number): void {
    if (!isStunned(this.body)) steering.jump(this.pool.movement, this.body, speed);
  }

  /** Falls through the one-way platform that it stands on. Anywhere else it does nothing. */
  drop(): void {
    if (!isStunned(this.body)) drop(this.pool, this.id);
  }

  /** Goes to the next point of its path, or with no path to 96 pixels on alternate sides of its home. */
  patrol(speed: number): void {
    const { body, pool } = this;
    const path = pool.spawnOf(this.id)?.path;
    const points = path ?? DEFAULT_PATROL;
    const origin = path ? pool.originOf(this.id) : body.homeX;
    const point = points[body.waypoint % points.length];
    const y = pool.spawnOf(this.id)?.pathY?.[body.waypoint % points.length] ?? body.homeY;
    body.waypoint = (body.waypoint + 1) % Math.min(points.length, MAX_INDEXED);
    this.findWay(origin + point, y, speed);
  }

  /** Goes to its home, which is its spawn unless `setHome` has moved it. */
  goHome(speed: number): void {
    const { homeX, homeY } = this.body;
    this.findWay(homeX, homeY, speed);
  }

  /** Goes to where the last alert came from. */
  goToCall(speed: number): void {
    const { homeX, homeY, callDx, callDy } = this.body;
    this.findWay(homeX + callDx, homeY + callDy, speed);
  }

  /** Faces its target, if it has one. */
  faceTarget(): void {
    const { body } = this;
    if (body.target !== 0 && !isStunned(body))
      steering.face(this.pool.movement, body, body.targetX - body.x, body.targetDy);
  }

  /** Goes straight to where its target is now, or stops if it has none. */
  chase(speed: number): void {
    const { target, targetX, targetDy, y } = this.body;
    if (target === 0) this.stop();
    else this.goTo(targetX, y + targetDy, speed);
  }

  /** Like `chase`, but round walls. */
  follow(speed: number): void {
    const { body, pool, id } = this;
    const { movement, context } = pool;
    if (!movement.navigator) throw new Error("follow needs world: top");
    const { target, targetX: x } = body;
    const y = body.y + body.targetDy;
    if (target === 0) this.stop();
    else if (context.past.straightWays) followByTiles(movement, body, x, y, speed);
    else if (!pool.isPlayer && context.isPlayer(target)) context.paths.follow(pool, id, target, x, y, speed);
    else context.paths.go(pool, id, x, y, speed);
  }

  /**
   * Goes to `x` and `y`, or to a `place`, and keeps going until it has `arrived`. From above it goes round walls, and where
   * there is no way, as near as it can. An axis that is left out stays as it is.
   */
  moveTo(goal: MoveTo): void {
    this.pool.context.names?.checkOptions("moveTo", goal);
    this.moveToUnchecked(goal);
  }

  /** @internal For a machine's file, whose keys were checked at load. */
  moveToUnchecked({ x = this.x, y = this.y, place, speed }: MoveTo): void {
    if (Number.isNaN(Number(speed))) throw new RangeError(`moveTo was given ${speed} for speed`);
    const point = place === undefined ? inWorld(this.pool.context.space, x, y) : locate(this.pool, this.id, place);
    if (point) this.findWay(point.x, point.y, speed);
  }

  private findWay(x: number, y: number, speed: number): void {
    const { movement, context } = this.pool;
    if (!movement.navigator || context.past.straightWays) return this.goTo(x, y, speed);
    const point = inWorld(context.space, x, y);
    context.paths.go(this.pool, this.id, point.x, point.y, speed);
  }

  /** Goes away from where its target is now, or ahead if it has none. */
  flee(speed: number): void {
    const { target, targetX, targetDy, x, y } = this.body;
    const { movement } = this.pool;
    const isAway = target !== 0 && steering.distance(movement, x - targetX, targetDy) > 0;
    const away = isAway ? { x: x - targetX, y: -targetDy } : vectorOf(steering.headingOf(movement, this.body), FAR);
    const scale = FAR / (steering.distance(movement, away.x, away.y) || FAR);
    this.goTo(x + away.x * scale, y + away.y * scale, speed);
  }

  /** Puts it back at its spawn with full hp. */
  respawn(): void {
    respawn(this.pool, this.id);
  }

  /** Sets its velocity, from `x` and `y` or from `angle` and `speed`. An axis that is left out keeps its speed. */
  velocity(velocity: Velocity): void {
    this.pool.context.names?.checkOptions("velocity", velocity);
    this.velocityUnchecked(velocity);
  }

  /** @internal For a machine's file, whose keys were checked at load. */
  velocityUnchecked({ x, y, angle, speed }: Velocity): void {
    if ((angle === undefined) !== (speed === undefined)) throw new TypeError("velocity takes angle and speed together");
    const wanted = angle === undefined ? { x, y } : vectorOf(angle, speed!);
    steering.setVelocity(this.pool.movement, this.body, wanted.x, wanted.y);
    if (this.body.hasPace && (wanted.x !== undefined || this.pool.movement.floats)) this.body.pushed = 1;
  }

  /** Puts it at a point. Returns false, and leaves it where it was, if a wall or a solid entity is there. */
  place(x: number, y: number): boolean {
    const point = inWorld(this.pool.context.space, x, y);
    const { movement, context } = this.pool;
    if (movement.overlapsWall(point.x, point.y) || context.space.blocks.enters(movement, this, point)) return false;
    placeBody(this.pool, this.id, point);
    return true;
  }

  /** Makes the point where it stands its home. */
  setHome(): void {
    const { body } = this;
    body.callDx += body.homeX - body.x;
    body.callDy += body.homeY - body.y;
    body.homeX = body.x;
    body.homeY = body.y;
  }

  /** Straight to a point. A body that walks goes by `x` alone. */
  goTo(x: number, y: number, speed: number): void {
    if (Number.isNaN(x + y)) throw new RangeError(`${x}, ${y} is not a point`);
    steering.goTo(this.pool.movement, this.body, x, y, speed);
  }
}
