import type { Controls } from "./controls.js";
import type { Game } from "../game.js";

const POLL_MS = 4;
/** After a stall, at most this much of the missed input is sent. The server waits no longer for it. */
const CATCH_UP_MS = 800;

type Point = { x: number; y: number };

/**
 * Sends one frame for each tick, from what any number of devices hold. A control is a button of the game, or left,
 * right, up or down. A tap between two ticks counts once.
 */
export class Sampler {
  /** Called for each frame in a game with `aim`. Returns degrees, or undefined to keep the last aim. */
  aim: (() => number | undefined) | undefined;
  /** The same in a game with `pointer`, for a point in the world's pixels. */
  pointer: (() => Point | undefined) | undefined;
  /** Where the pointer was at the last press that has yet to be sent. It may have moved on by the next frame. */
  private pressedAt: Point | undefined;
  /** The controls that each source holds. */
  private readonly sources = new Map<unknown, string[]>();
  /** Pressed since the last frame. */
  private readonly tapped = new Set<string>();
  /** Buttons that were pressed during a pause. They are ignored until they are released. */
  private readonly ignored = new Set<string>();
  private sent = new Set<string>();
  private isCancelPending = false;
  /** The first frames must not be sent all at once, since they would stay queued on the server and add lag. */
  private nextFrameAt = -Infinity;
  private readonly timer = setInterval(() => this.sendDue(), POLL_MS);

  constructor(private readonly game: Game) {}

  /** Replaces what `source`, such as one key or one stick, holds. */
  hold(source: unknown, controls: string[]): void {
    const { paused, info } = this.game;
    for (const control of controls.filter((control) => !this.isDown(control))) {
      if (!paused) this.tapped.add(control);
      if (!info.buttons.includes(control)) continue;
      if (paused) this.ignored.add(control);
      else if (info.pointer) this.pressedAt = this.point();
    }
    this.sources.set(source, controls);
    for (const control of this.ignored) if (!this.isDown(control)) this.ignored.delete(control);
  }

  /** Returns whether `source` held anything. */
  release(source: unknown): boolean {
    const wasHeld = this.sources.has(source);
    this.hold(source, []);
    this.sources.delete(source);
    return wasHeld;
  }

  /** Releases everything and sends `cancel`. In a pause it is sent afterwards, since a single step would consume it. */
  cancel(): void {
    for (const all of [this.sources, this.tapped, this.ignored, this.sent]) all.clear();
    this.isCancelPending = true;
    if (this.game.paused) return;
    this.game.send(this.sample());
    this.nextFrameAt += this.tickMs;
  }

  stop(): void {
    clearInterval(this.timer);
  }

  /** A deploy may change the rate. */
  private get tickMs(): number {
    return 1000 / this.game.tickRate;
  }

  private isDown(control: string): boolean {
    return [...this.sources.values()].some((controls) => controls.includes(control));
  }

  private sendDue(): void {
    const now = performance.now();
    if (this.game.paused) {
      this.tapped.clear();
      this.nextFrameAt = now + this.tickMs;
    }
    if (now - this.nextFrameAt > CATCH_UP_MS) this.nextFrameAt = now;
    for (; this.nextFrameAt <= now; this.nextFrameAt += this.tickMs) this.game.send(this.sample());
  }

  private sample(): Controls {
    if (this.isCancelPending) {
      this.isCancelPending = false;
      return { cancel: true };
    }
    const { info } = this.game;
    const isPressDue = info.buttons.some((button) => this.tapped.has(button));
    const point = info.pointer ? ((isPressDue ? this.pressedAt : undefined) ?? this.point()) : undefined;
    // A control that was released and pressed again since the last frame is sent as up first, so the new press is seen.
    const active = Object.keys(info.keys).filter((control) =>
      this.tapped.has(control) ? !this.sent.has(control) : this.isDown(control) && !this.ignored.has(control),
    );
    const sent = (this.sent = new Set(active));
    for (const control of active) this.tapped.delete(control);
    const axis = (less: string, more: string) => Number(sent.has(more)) - Number(sent.has(less));
    const buttons = info.buttons.map((button) => [button, sent.has(button)]);
    const controls = { ...Object.fromEntries(buttons), moveX: axis("left", "right"), moveY: axis("up", "down") };
    return {
      ...controls,
      ...(info.aim && { aim: this.aim?.() }),
      ...(point && { pointerX: point.x, pointerY: point.y }),
    };
  }

  /** A copy, since the caller may go on changing its own. */
  private point(): Point | undefined {
    const point = this.pointer?.();
    return point && { x: point.x, y: point.y };
  }
}
