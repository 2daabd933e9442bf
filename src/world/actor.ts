import { MOST_INDEXED } from "./body.js";
import type { Herd } from "./herd.js";
import { wholeSpeed } from "./movement.js";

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

const DEFAULT_PATROL = [96, -96];
const FAR = 4096;
const LONGEST_FLIGHT_SECONDS = 10;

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
    this.herd.movement.walk(this.body, speed);
  }

  /** Goes to `x`, or as near as walls and ledges let it; then `arrived` is true. */
  walkTo(x: number, speed: number): void {
    if (Number.isNaN(Number(x))) throw new RangeError(`walkTo was given ${x} for x`);
    this.goTo(x, this.y, speed);
  }

  face(direction: number): void {
    this.herd.movement.face(this.body, direction, 0);
  }

  turn(): void {
    this.herd.movement.turn(this.body);
  }

  move(speed: number): void {
    const { moveX, moveY } = this.herd.frame;
    this.herd.movement.steer(this.body, moveX, moveY, speed);
  }

  brake(deceleration: number): void {
    this.herd.movement.brake(this.body, Math.ceil(deceleration / this.herd.tickRate));
  }

  jump(speed: number): void {
    this.body.launch(-wholeSpeed(speed));
  }

  patrol(speed: number): void {
    const { body, herd } = this;
    const path = herd.spawnOf(this.id)?.path;
    const points = path ?? DEFAULT_PATROL;
    const origin = path ? herd.originOf(this.id) : body.homeX;
    const point = points[body.waypoint % points.length];
    body.waypoint = (body.waypoint + 1) % Math.min(points.length, MOST_INDEXED);
    this.goTo(origin + point, body.homeY, speed);
  }

  goHome(speed: number): void {
    const { homeX, homeY } = this.body;
    this.goTo(homeX, homeY, speed);
  }

  goToCall(speed: number): void {
    const { homeX, homeY, callDx, callDy } = this.body;
    this.goTo(homeX + callDx, homeY + callDy, speed);
  }

  faceTarget(): void {
    const { body } = this;
    if (body.target !== 0) this.herd.movement.face(body, body.targetX - body.x, body.targetDy);
  }

  chase(speed: number): void {
    const { target, targetX, targetDy, y } = this.body;
    if (target === 0) this.stop();
    else this.goTo(targetX, y + targetDy, speed);
  }

  flee(speed: number): void {
    const { target, targetX, targetDy, x, y, facing } = this.body;
    const dx = target === 0 || targetX === x ? facing : x - targetX;
    const dy = target === 0 ? 0 : -targetDy;
    const scale = FAR / this.herd.movement.distance(dx, dy);
    this.goTo(x + dx * scale, y + dy * scale, speed);
  }

  respawn(): void {
    this.herd.respawn(this.id);
  }

  strike({ damage, reach, around, effect }: Strike): void {
    const { x, y, facing, ref } = this.body;
    const { context, kind } = this.herd;
    const spread = around ? reach / 2 : 0;
    context.enqueue({
      type: "strike",
      doer: ref,
      byPlayer: this.herd.isPlayer,
      damage: finiteDamage(damage),
      trigger: effect,
      left: around || facing < 0 ? x - reach : x,
      right: around || facing > 0 ? x + reach : x,
      top: y - kind.height - spread,
      bottom: y + spread,
    });
  }

  shoot({ damage, speed, range, effect }: Shoot): void {
    const { x, y, facing, ref } = this.body;
    const { context, kind, tickRate } = this.herd;
    context.enqueue({
      type: "shot",
      doer: ref,
      byPlayer: this.herd.isPlayer,
      damage: finiteDamage(damage),
      trigger: effect,
      x,
      y: y - (kind.height >> 1),
      vx: wholeSpeed(speed * facing),
      ticksLeft: Math.ceil(Math.min(LONGEST_FLIGHT_SECONDS, Math.abs(range / speed)) * tickRate),
    });
  }

  alert({ trigger, radius }: Alert): void {
    const { x, y, ref } = this.body;
    this.herd.context.enqueue({ type: "alert", doer: ref, x, y, radius, trigger });
  }

  private goTo(x: number, y: number, speed: number): void {
    this.herd.movement.goTo(this.body, x, y, speed);
  }
}

/** The owner in a machine test, which has no world: it stands still, and its actions do nothing. */
export const INERT_ACTOR = {
  ...Object.fromEntries(Object.getOwnPropertyNames(Actor.prototype).map((method) => [method, () => {}])),
  x: 0,
  y: 0,
  facing: 1,
};

/** A throw here freezes only the entity that struck. One when the blow lands would end the room. */
function finiteDamage(damage: number): number {
  if (!Number.isFinite(damage)) throw new RangeError(`damage is ${damage}`);
  return damage;
}
