import type { Value } from "../../fsm/index.js";
import type { PastRules } from "../past/rules.js";
import type { Point } from "../movement/movement.js";
import type { Destination } from "../travel/journeys.js";
import type { Box } from "../terrain/map.js";

interface Blow {
  /** The ref of the entity that did it. */
  doer: number;
  /** The ref of the doer's projectile, if it was that which did it. */
  projectile?: number;
  team: number;
  damage: number;
  /** Fired on whoever is hit, besides `hit`. */
  trigger: string | undefined;
  /** How many moments in the past it is judged, if any. */
  lag: number | undefined;
}

export interface StrikeEffect extends Blow, Box {
  type: "strike";
  /** The way the blow travels; or, for one all around, undefined, and it goes out from `x` and `y`. */
  angle: number | undefined;
  x: number;
  y: number;
  /** If given, it hits only what is within `pad` of this line from `x` and `y`, and not all of its box. */
  line?: { dx: number; dy: number; pad: number };
  /** The same for a circle round `x` and `y`. */
  radius?: number;
  /** The striker's middle, from which walls hide a victim. Undefined for one that passes walls. */
  origin?: Point;
}

export interface ShotEffect extends Blow {
  type: "shot";
  x: number;
  y: number;
  vx: number;
  /** Undefined for one that flies level. */
  vy: number | undefined;
  ticksLeft: number;
  /** What it hits is judged on this. Its position, which goes by whole speeds, is for clients. */
  ray: Ray | undefined;
}

/** The exact line of a shot. Lengths are in pixels from its start. */
export interface Ray extends Point {
  /** Its direction, with a length of 1. */
  dx: number;
  dy: number;
  /** The length that it covers in a tick. */
  step: number;
  flown: number;
  /** To the end of its range, or to the map's wall. */
  length: number;
}

export interface HurtEffect extends Blow, Point {
  type: "hurt";
  /** One ref or several, or the name of a group or of objects in the map. */
  to: number | number[] | string;
  /** The way the blow travels; or undefined, and it goes out from the feet at `x` and `y`. */
  angle: number | undefined;
}

export interface AlertEffect {
  type: "alert";
  doer: number;
  x: number;
  y: number;
  radius: number;
  trigger: string;
}

export interface SendEffect {
  type: "send";
  doer: number;
  /** One ref or several, or the name of the match, a group or objects in the map. */
  to: number | number[] | string;
  /** Its doer's, if it is sent to `allies` or `enemies`. */
  team?: number;
  trigger: string;
  fields: Record<string, Value>;
}

/** Pairs of a path, such as `gold` or `bag.sword`, and an amount. */
export type Amounts = [path: string, amount: number][];

export interface ExchangeEffect {
  type: "exchange";
  doer: number;
  other: number;
  give: Amounts;
  take: Amounts;
}

export interface TravelEffect {
  type: "travel";
  doer: number;
  to: Destination;
}

export interface SpawnEffect {
  type: "spawn";
  doer: number;
  kind: string;
  count: number;
  x: number;
  y: number;
  /** The feet of the spawner or of the place. No wall may be between there and the newcomers. */
  origin: Point | undefined;
  facing: number;
  params: Record<string, Value> | undefined;
  /** Set for a projectile, whose middle is then at `x` and `y`. */
  launch?: Launch;
}

/** How a projectile sets off, and whose it is. */
export interface Launch {
  vx: number;
  vy: number;
  heading: number;
  team: number;
  shooter: number;
  lag: number;
}

/** Its doer's wall is to be put up, moved or taken down, or the match acts on the room. */
export interface PlainEffect {
  type: "solid" | "lock" | "unlock" | "close" | "reset";
  doer: number;
}

/** What one entity does to others. It holds all that it needs, so it lands even if its doer has gone. */
export type Effect =
  | StrikeEffect
  | ShotEffect
  | HurtEffect
  | AlertEffect
  | SendEffect
  | ExchangeEffect
  | TravelEffect
  | SpawnEffect
  | PlainEffect;

const RANK_BY_TYPE: Partial<Record<Effect["type"], number>> = { strike: 0, alert: 1, shot: 2 };

/** Effects wait here while machines run, and land together at the end of the tick, so no one gains by going first. */
export class EffectQueue {
  pending: Effect[] = [];
  /** The last is the next to land. */
  private flushing: Effect[] = [];

  /** Effects land from the lowest rank up, and those of one rank in the order in which they were made. */
  private readonly rank: (effect: Effect) => number;

  constructor(past: PastRules) {
    this.rank = past.orderByType ? ({ type }) => RANK_BY_TYPE[type] ?? 3 : ({ doer }) => doer;
  }

  get shots(): ShotEffect[] {
    return this.pending.filter((effect) => effect.type === "shot");
  }

  /** Drops all that wait, or have yet to land in this tick, and that `keeps` does not hold for. */
  keepOnly(keeps: (effect: Effect) => boolean): void {
    this.pending = this.pending.filter(keeps);
    this.flushing = this.flushing.filter(keeps);
  }

  /** `land` returns true for an effect that goes on in the next tick, as a shot in flight does. */
  flush(land: (effect: Effect) => boolean): void {
    if (this.pending.length === 0) return;
    this.flushing = this.pending.sort((a, b) => this.rank(a) - this.rank(b)).reverse();
    this.pending = [];
    for (let effect = this.flushing.pop(); effect; effect = this.flushing.pop())
      if (land(effect)) this.pending.push(effect);
  }
}
