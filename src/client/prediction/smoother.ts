interface Point {
  x: number;
  y: number;
}

const FADE_MS = 80;
/** A larger correction is shown at once. */
const MAX_FADED_DISTANCE = 300;

/** Smooths the own player's drawn position: it interpolates between input frames and fades out each correction. */
export class Smoother {
  private step = { x: 0, y: 0, at: 0 };
  private error = { x: 0, y: 0, at: 0 };

  constructor(private readonly tickMs: number) {}

  onFrame(from: Point, to: Point, now: number): void {
    const [x, y] = [to.x - from.x, to.y - from.y];
    // Treat frames as evenly spaced, however late their timer fired.
    const at = Math.min(now, Math.max(now - this.tickMs, this.step.at + this.tickMs));
    this.step = { x, y, at };
  }

  onCorrection(from: Point, to: Point, now: number): void {
    const left = Math.exp((this.error.at - now) / FADE_MS);
    const [x, y] = [this.error.x * left + from.x - to.x, this.error.y * left + from.y - to.y];
    this.error = Math.abs(x) + Math.abs(y) > MAX_FADED_DISTANCE ? { x: 0, y: 0, at: now } : { x, y, at: now };
  }

  /** Draws the player right where it is, as after a teleport. */
  snap(): void {
    this.step = { x: 0, y: 0, at: this.step.at };
    this.error = { x: 0, y: 0, at: this.error.at };
  }

  positionAt({ x, y }: Point, now: number): Point {
    const { step, error } = this;
    const behind = 1 - Math.min(1, Math.max(0, (now - step.at) / this.tickMs));
    const left = Math.min(1, Math.exp((error.at - now) / FADE_MS));
    return { x: x - step.x * behind + error.x * left, y: y - step.y * behind + error.y * left };
  }
}
