import { TELEPORT } from "./timeline.js";

interface Point {
  x: number;
  y: number;
}

const FADE_MS = 80;

/** Where to draw the own player: gliding from frame to frame, with each correction fading out and not jumping. */
export class Smoother {
  private step = { x: 0, y: 0, at: 0 };
  private error = { x: 0, y: 0, at: 0 };

  constructor(private readonly tickMs: number) {}

  onFrame(from: Point, to: Point, now: number): void {
    const [x, y] = [to.x - from.x, to.y - from.y];
    // Frames are meant to be evenly spaced, whenever their timer happened to fire.
    const at = Math.min(now, Math.max(now - this.tickMs, this.step.at + this.tickMs));
    this.step = isJump(x, y) ? { x: 0, y: 0, at } : { x, y, at };
  }

  onCorrection(from: Point, to: Point, now: number): void {
    const left = Math.exp((this.error.at - now) / FADE_MS);
    const [x, y] = [this.error.x * left + from.x - to.x, this.error.y * left + from.y - to.y];
    this.error = isJump(x, y) ? { x: 0, y: 0, at: now } : { x, y, at: now };
  }

  place({ x, y }: Point, now: number): Point {
    const { step, error } = this;
    const behind = 1 - Math.min(1, Math.max(0, (now - step.at) / this.tickMs));
    const left = Math.min(1, Math.exp((error.at - now) / FADE_MS));
    return { x: x - step.x * behind + error.x * left, y: y - step.y * behind + error.y * left };
  }
}

function isJump(x: number, y: number): boolean {
  return Math.abs(x) + Math.abs(y) > TELEPORT;
}
