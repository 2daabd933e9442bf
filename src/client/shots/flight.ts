import type { Ray } from "../../world/internal.js";
import { Smoother } from "../prediction/smoother.js";
import type { Impact, Obstacles } from "./obstacles.js";
import type { ShotSprite } from "./shot-sprites.js";

/** A shot has flown a whole tick by the end of the frame that fires it. Its drawing makes that up in this many. */
const CATCH_UP_TICKS = 3;
const FADE_SECONDS = 0.2;

/** A shot as it was fired, in a predicted frame or on the server. */
export interface Firing {
  /** The predicted effect or the server's copy, which stays the same object for as long as it holds. */
  source: object;
  isConfirmed: boolean;
  /** The number of the frame that fired it. For the server's copy, it may be a few out. */
  seq: number;
  /** The tick at which the others were drawn in that frame. */
  drawnTick: number;
  ray: Ray;
  vx: number;
  vy: number;
  doer: number;
  /** Known only if it was predicted. */
  damage?: number;
}

/** One own shot on the screen. It runs on the clock that the others are drawn by, as the server judges it. */
export class Flight {
  impact: Impact | undefined;
  /** The tick since which neither the prediction nor the server has had it. */
  lostAt: number | undefined;
  readonly damage: number;
  private readonly drawnTick: number;
  private readonly smoother: Smoother;
  /** How many ticks of its flight have been tested for obstacles. */
  private swept = 0;
  /** The tick at which it was drawn at its end. */
  private endedAt = Infinity;

  constructor(
    private readonly id: number,
    public firing: Firing,
    private readonly tickRate: number,
  ) {
    this.damage = firing.damage ?? 0;
    this.drawnTick = firing.drawnTick;
    this.smoother = new Smoother(1000 / tickRate);
  }

  /** Takes a later account of the same shot. It keeps its time, and glides over to the new line. */
  correct(firing: Firing, tick: number): void {
    const before = this.pointAt(tick);
    this.firing = firing;
    this.lostAt = undefined;
    this.smoother.onCorrection(before, this.pointAt(tick), this.msOf(tick));
  }

  opacityAt(tick: number): number {
    return Math.min(1, 1 - (tick - (this.lostAt ?? tick)) / (FADE_SECONDS * this.tickRate));
  }

  /** Flies on to `tick`, unless something stops it. */
  sweep(tick: number, obstacles: Obstacles): void {
    const { ray } = this.firing;
    const startTick = this.drawnTick - 1;
    const until = Math.max(1, tick - startTick);
    while (!this.impact && this.swept < until) {
      const from = this.swept;
      this.swept = Math.min(until, Math.floor(from) + 1);
      const met = obstacles.firstMet({ ray, startTick, from, to: this.swept });
      if (met && met.distance <= ray.length) this.impact = met;
      // One with no speed waits where it is until the server ends it.
      else if (ray.step > 0 && this.swept * ray.step >= ray.length) this.impact = { distance: ray.length };
    }
  }

  /** Undefined once it has been drawn at its end, or has faded. */
  spriteAt(tick: number): ShotSprite | undefined {
    const opacity = this.opacityAt(tick);
    if (tick > this.endedAt || opacity <= 0) return undefined;
    const { vx, vy, doer } = this.firing;
    const { x, y } = this.smoother.positionAt(this.pointAt(tick), this.msOf(tick));
    const sprite: ShotSprite = { x, y, vx, vy, doer, id: this.id };
    if (opacity < 1) sprite.opacity = opacity;
    if (this.impact && this.distanceAt(tick) >= this.impact.distance) {
      this.endedAt = tick;
      if (this.impact.victim) sprite.victim = this.impact.victim;
    }
    return sprite;
  }

  private distanceAt(tick: number): number {
    const age = Math.max(0, tick - this.drawnTick);
    return (age + Math.min(1, age / CATCH_UP_TICKS)) * this.firing.ray.step;
  }

  private pointAt(tick: number): { x: number; y: number } {
    const { x, y, dx, dy } = this.firing.ray;
    const distance = Math.min(this.distanceAt(tick), this.impact?.distance ?? Infinity);
    return { x: x + dx * distance, y: y + dy * distance };
  }

  private msOf(tick: number): number {
    return (tick * 1000) / this.tickRate;
  }
}
