import { NONE } from "./body.js";
import type { Herd } from "./herd.js";

export interface Strike {
  damage: number;
  reach: number;
  /** To both sides, above and below, and not only ahead. */
  around?: boolean;
  /** A trigger fired on whatever is hit, besides `hit`. */
  effect?: string;
}

export interface Shoot {
  damage: number;
  speed: number;
  range: number;
  effect?: string;
}

export interface Alert {
  trigger: string;
  radius: number;
}

/** Where deeds that touch other entities go. A predicting client has nowhere, and leaves them to the server. */
export interface Deeds {
  strike(herd: Herd, id: number, strike: Strike): void;
  shoot(herd: Herd, id: number, shot: Shoot): void;
  alert(herd: Herd, id: number, alert: Alert): void;
}

const FASTEST = 30000;
const DEFAULT_PATROL = [96, -96];
const FAR = 4096;

export function wholeSpeed(speed: number): number {
  return Math.max(-FASTEST, Math.min(FASTEST, Math.round(speed))) | 0;
}

/** The entity behind `self.owner` in a game's machines. Like `self`, it is reused: do not keep it. */
export class Actor {
  /** @internal */
  id = 0;
  /** @internal */
  private readonly herd: Herd;

  /** @internal */
  constructor(herd: Herd) {
    this.herd = herd;
  }

  private get body() {
    return this.herd.body(this.id);
  }

  get x(): number {
    return this.body.x;
  }

  get y(): number {
    return this.body.y;
  }

  get facing(): number {
    return this.body.facing;
  }

  stop(): void {
    this.walk(0);
  }

  /** Goes the way it faces until told otherwise or stopped by a wall. It will walk off a ledge. */
  walk(speed: number): void {
    const { body } = this;
    body.vx = wholeSpeed(speed * body.facing);
    body.goal = NONE;
  }

  /** Goes to `x`, or as near as walls and ledges let it; then `arrived` is true. */
  walkTo(x: number, speed: number): void {
    const { body } = this;
    const goal = Math.round(x);
    this.face(goal - body.x);
    this.walk(goal === body.x ? 0 : Math.abs(speed));
    if (body.vx !== 0) body.goal = goal;
  }

  face(direction: number): void {
    if (direction * this.body.facing < 0) this.turn();
  }

  turn(): void {
    const { body } = this;
    body.facing = -body.facing;
    body.vx = -body.vx;
    body.goal = NONE;
  }

  move(speed: number): void {
    const { moveX } = this.herd;
    this.face(moveX);
    this.walk(moveX === 0 ? 0 : speed);
  }

  brake(deceleration: number): void {
    const { body } = this;
    const slower = Math.max(0, Math.abs(body.vx) - Math.ceil(deceleration / this.herd.tickRate));
    body.vx = wholeSpeed(Math.sign(body.vx) * slower);
  }

  jump(speed: number): void {
    this.body.vy = -wholeSpeed(speed);
  }

  patrol(speed: number): void {
    const { body, herd } = this;
    const { path } = herd.spawnOf(this.id);
    const points = path ?? DEFAULT_PATROL;
    const origin = path ? herd.originOf(this.id) : body.homeX;
    const point = points[body.waypoint % points.length];
    body.waypoint = (body.waypoint + 1) % points.length;
    this.walkTo(origin + point, speed);
  }

  goHome(speed: number): void {
    this.walkTo(this.body.homeX, speed);
  }

  goToCall(speed: number): void {
    this.walkTo(this.body.callX, speed);
  }

  faceTarget(): void {
    const { targetX, x } = this.body;
    if (targetX !== NONE) this.face(targetX - x);
  }

  chase(speed: number): void {
    const { targetX } = this.body;
    if (targetX === NONE) this.stop();
    else this.walkTo(targetX, speed);
  }

  flee(speed: number): void {
    const { targetX, x, facing } = this.body;
    const away = targetX === NONE || targetX === x ? facing : Math.sign(x - targetX);
    this.walkTo(x + away * FAR, speed);
  }

  respawn(): void {
    this.herd.respawn(this.id);
  }

  strike(strike: Strike): void {
    this.herd.deeds?.strike(this.herd, this.id, strike);
  }

  shoot(shot: Shoot): void {
    this.herd.deeds?.shoot(this.herd, this.id, shot);
  }

  alert(alert: Alert): void {
    this.herd.deeds?.alert(this.herd, this.id, alert);
  }
}
