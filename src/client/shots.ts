import type { GameState, Shot } from "../protocol/index.js";
import { createSpace, MOMENTS_A_TICK, travel } from "../world/internal.js";
import type { GameInfo } from "./handshake.js";

export interface ShotSprite {
  x: number;
  y: number;
  vx: number;
  vy: number;
  /** The ref of whoever fired it. It is 0 in a game with neither `aim` nor `rewind`. */
  doer: number;
}

/** Where to draw the shots in view. */
export class Shots {
  /** For each own shot, how many ticks in the past the server looks for its victims. */
  private readonly lags = new WeakMap<Shot, number>();
  private readonly space;
  private lag = 0;

  constructor(private readonly info: GameInfo) {
    this.space = info.rewind ? createSpace(info, info.copies) : undefined;
  }

  /** `moment` is that of the last frame that this patch acknowledged. Frames just before it had about the same lag. */
  onPatch({ shots, tick }: GameState, ownRef: number | undefined, moment: number | undefined): void {
    const { rewind, tickRate } = this.info;
    if (!rewind) return;
    if (moment) this.lag = Math.min(tick - moment / MOMENTS_A_TICK, rewind * tickRate);
    shots?.forEach((shot) => {
      if (shot.doer === ownRef && !this.lags.has(shot)) this.lags.set(shot, this.lag);
    });
  }

  /** While entities are drawn at `tick`. */
  at({ shots, paused }: GameState, tick: number): ShotSprite[] {
    const { tickRate, patchEvery } = this.info;
    return [...(shots?.values() ?? [])].flatMap((shot) => {
      const { x, y, vx, vy = 0, doer = 0, movedAt } = shot;
      const lag = this.lags.get(shot);
      // An own shot is drawn among the entities as it is judged. Others are few ticks old when they vanish, so they
      // are drawn nearer the present than entities.
      const until = Math.max(movedAt, paused ? tick : tick + (lag ?? patchEvery + 1));
      const [dx, dy] = [vx, vy].map((speed) => travel(speed, movedAt, until, tickRate));
      // An own shot reaches a wall a round trip before the server says so.
      const end = lag === undefined ? undefined : this.space!.trace({ x, y }, dx, dy, []);
      if (end && (end.x !== x + dx || end.y !== y + dy)) return [];
      return { x: x + dx, y: y + dy, vx, vy, doer };
    });
  }
}
