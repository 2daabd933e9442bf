import { MOST_INDEXED, NONE } from "./body.js";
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

const FASTEST = 30000;
const DEFAULT_PATROL = [96, -96];
const FAR = 4096;
const LONGEST_FLIGHT_SECONDS = 10;

function wholeSpeed(speed: number): number {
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
    if (Number.isNaN(Number(x))) throw new RangeError(`walkTo was given ${x} for x`);
    // Any goal beyond an end of the world is the same as one just beyond it.
    const goal = Math.max(-1, Math.min(this.herd.context.space.width, Math.round(x)));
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
    const { moveX } = this.herd.frame;
    this.face(moveX);
    this.walk(moveX === 0 ? 0 : speed);
  }

  brake(deceleration: number): void {
    const { body } = this;
    const slower = Math.max(0, Math.abs(body.vx) - Math.ceil(deceleration / this.herd.tickRate));
    body.vx = wholeSpeed(Math.sign(body.vx) * slower);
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

  strike({ damage, reach, around, effect }: Strike): void {
    const { x, y, facing, ref } = this.body;
    const { context, kind, kindIndex } = this.herd;
    const spread = around ? reach / 2 : 0;
    context.enqueue({
      type: "strike",
      doer: ref,
      byPlayer: kindIndex === 0,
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
    const { context, kind, kindIndex, tickRate } = this.herd;
    context.enqueue({
      type: "shot",
      doer: ref,
      byPlayer: kindIndex === 0,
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
