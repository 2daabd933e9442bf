import type { Box } from "./map.js";

interface Blow {
  /** The ref of the entity that did it. */
  doer: number;
  byPlayer: boolean;
  damage: number;
  /** Fired on whoever is hit, besides `hit`. */
  trigger: string | undefined;
}

export interface StrikeEffect extends Blow, Box {
  type: "strike";
}

export interface ShotEffect extends Blow {
  type: "shot";
  x: number;
  y: number;
  vx: number;
  ticksLeft: number;
}

export interface AlertEffect {
  type: "alert";
  doer: number;
  x: number;
  y: number;
  radius: number;
  trigger: string;
}

/** What one entity does to others. It holds all that it needs, so it lands even if its doer has gone. */
export type Effect = StrikeEffect | ShotEffect | AlertEffect;

/** Effects wait here while machines run, and land together at the end of the tick, so no one gains by going first. */
export class EffectQueue {
  pending: Effect[] = [];

  constructor(private readonly rank: (effect: Effect) => number) {}

  get shots(): ShotEffect[] {
    return this.pending.filter((effect) => effect.type === "shot");
  }

  /** `land` returns true for an effect that goes on in the next tick, as a shot in flight does. */
  flush(land: (effect: Effect) => boolean): void {
    if (this.pending.length === 0) return;
    const landing = this.pending.sort((a, b) => this.rank(a) - this.rank(b));
    this.pending = [];
    for (const effect of landing) if (land(effect)) this.pending.push(effect);
  }
}
