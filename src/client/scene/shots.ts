import type { GameState } from "../../protocol/index.js";
import type { Shot } from "../../protocol/internal.js";
import type { Frame } from "../../world/index.js";
import {
  isClearLine,
  Space,
  MOMENTS_PER_TICK,
  rewindTicks,
  type ShotEffect,
  displacement,
} from "../../world/internal.js";
import type { GameInfo } from "../connection/game-info.js";

export interface SentFrame {
  seq: number;
  frame: Frame;
  /** The shots that this frame was predicted to fire. */
  shots?: ShotEffect[];
}

/** A shot as it is to be drawn in one frame. */
export interface ShotSprite {
  /** Its horizontal position, in pixels. */
  x: number;
  /** Its vertical position, in pixels from the top. */
  y: number;
  /** Its speed to the right, in pixels per second. */
  vx: number;
  /** Its speed downward, in pixels per second. */
  vy: number;
  /** The ref of whoever fired it. It is 0 in a game with neither `aim` nor `rewind`. */
  doer: number;
}

/** Where to draw the shots in view. */
export class Shots {
  /** For each own shot, how many ticks ahead of the entities it is drawn. */
  private readonly lags = new WeakMap<Shot, number>();
  private readonly space;
  private lag = 0;

  constructor(private readonly info: GameInfo) {
    this.space = info.rewind ? new Space(info, info.copies) : undefined;
  }

  /** `frames` are those that this patch acknowledged, in order. */
  onPatch({ shots, tick }: GameState, ownRef: number | undefined, frames: SentFrame[]): void {
    if (!this.info.rewind) return;
    const moment = frames.at(-1)?.frame.moment;
    if (moment) this.lag = tick - moment / MOMENTS_PER_TICK;
    const maxLag = rewindTicks(this.info);
    shots?.forEach((shot) => {
      if (shot.doer !== ownRef || this.lags.has(shot)) return;
      // One that was not predicted has about the lag of the last frame.
      this.lags.set(shot, Math.min(this.lagOf(shot, frames) ?? this.lag, maxLag));
    });
  }

  /** The shots to draw when entities are drawn at `tick`. */
  at({ shots, paused }: GameState, tick: number): ShotSprite[] {
    const { tickRate, patchEvery } = this.info;
    return [...(shots?.values() ?? [])].flatMap((shot) => {
      const { x, y, vx, vy = 0, doer = 0, movedAt } = shot;
      const lag = this.lags.get(shot);
      // An own shot is drawn with the lag at which the server tests its hits. Other shots are short-lived, so they
      // are drawn closer to the present than entities are.
      const until = Math.max(movedAt, paused ? tick : tick + (lag ?? patchEvery + 1));
      const [dx, dy] = [vx, vy].map((speed) => displacement(speed, movedAt, until, tickRate));
      // An own shot reaches a wall a round trip before the server says so.
      if (lag !== undefined && !isClearLine(this.space!, x, y, x + dx, y + dy)) return [];
      return { x: x + dx, y: y + dy, vx, vy, doer };
    });
  }

  /**
   * Finds the frame that fired a shot, and returns its lag: the tick of firing, from the distance flown, minus its
   * moment.
   */
  private lagOf({ x, y, vx, vy = 0, movedAt }: Shot, frames: SentFrame[]): number | undefined {
    const { tickRate, patchEvery } = this.info;
    for (const { frame, shots = [] } of frames) {
      const fired = shots.find((shot) => shot.vx === vx && (shot.vy ?? 0) === vy);
      if (!fired) continue;
      const flown = Math.round((Math.hypot(x - fired.x, y - fired.y) * tickRate) / Math.hypot(vx, vy));
      if (flown >= 1 && flown <= patchEvery) return movedAt + 1 - flown - frame.moment! / MOMENTS_PER_TICK;
    }
    return undefined;
  }
}
