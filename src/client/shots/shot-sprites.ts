import type { GameState } from "../../protocol/index.js";
import { displacement } from "../../world/internal.js";
import type { GameInfo } from "../connection/game-info.js";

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
  /** The ref of whoever fired it. For another's, it is 0 in a game with neither `aim` nor `rewind`. */
  doer: number;
  /** For an own shot, a number that stays the same from frame to frame. */
  id?: number;
  /** In the last frame of an own shot, the ref of the entity that it is drawn hitting. */
  victim?: number;
  /** Falls from 1 to 0 for an own shot that the server did not fire, or has ended sooner. Absent means 1. */
  opacity?: number;
}

/** The server's shots when entities are drawn at `tick`. Own shots are left to `OwnShots`, except in a pause. */
export function shotsAt({ shots, paused }: GameState, tick: number, { tickRate, patchEvery }: GameInfo): ShotSprite[] {
  return [...(shots?.values() ?? [])].flatMap(({ x, y, vx, vy = 0, doer = 0, movedAt, age }) => {
    if (age !== undefined && !paused) return [];
    // Shots are short-lived, so they are drawn closer to the present than entities are.
    const until = Math.max(movedAt, paused ? tick : tick + patchEvery + 1);
    const [dx, dy] = [vx, vy].map((speed) => displacement(speed, movedAt, until, tickRate));
    return { x: x + dx, y: y + dy, vx, vy, doer };
  });
}
