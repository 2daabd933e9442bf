import { isSingleStep } from "../protocol/internal.js";

/** What a pacer needs of `room.inputs.get(sessionId)`. */
export interface InputQueue<Frame> {
  /** How many frames are waiting. */
  readonly size: number;
  /** Removes and returns the oldest frame. */
  next(): Frame | undefined;
  /** The waiting frames, oldest first. */
  peek(): readonly Frame[];
}

/** The settings of an `InputPacer`. */
export interface PacerOptions<Frame> {
  /** The room's ticks a second. */
  tickRate: number;
  /** The frame that the server plays for a silent client. It should cancel whatever is held. */
  silence: Frame;
  /** Whether a frame holds any button, and so must not be dropped. */
  holdsButton: (frame: Frame) => boolean;
}

const MAX_FRAMES_PER_TICK = 4;
/** The share of a frame that is written off in each tick for a client whose clock runs slow. */
const DRIFT_PER_TICK = 0.05;
/** A queue that stays longer than this for a whole second only adds lag, so its idle frames are dropped. */
const MAX_BACKLOG_SECONDS = 0.05;

/**
 * Paces one player's frames so that its clock is never ahead of the room's, nor more than 0.8 s behind.
 * A hold is then as many steps as the client sent, whatever the network did, and sending faster gains nothing.
 * ```ts
 * for (const frame of pacer.take(this.inputs.get(sessionId))) stepPlayer(frame);   // once each tick
 * ```
 */
export class InputPacer<Frame> {
  /** How many frames the player is behind the room. */
  private framesDue = 0;
  private silent = true;
  /** Set by a drop. At least one `silence` frame is then played, even if the client is back at once. */
  private dropped = false;
  private holding = false;
  /** For how many ticks in a row the queue has been longer than `MAX_BACKLOG_SECONDS`. */
  private ticksWithBacklog = 0;
  private last: Frame | undefined;

  /** Make one for each player. */
  constructor(private readonly options: PacerOptions<Frame>) {}

  /** Call when the client drops: the server plays for it from the next tick until real frames come. */
  silence(): void {
    this.silent = this.dropped = true;
  }

  /** @internal For a single step of a paused room, whose clients send nothing: what they held stays held. */
  takeOne(queue: InputQueue<Frame>): Frame {
    if (!this.dropped && queue.size > 0) {
      this.last = queue.next();
      this.silent = false;
    }
    return this.silent ? this.options.silence : this.last!;
  }

  /** The frames to apply in this tick, in order. */
  take(queue: InputQueue<Frame>): Frame[] {
    if (isSingleStep) return [this.takeOne(queue)];
    const { tickRate, silence, holdsButton } = this.options;
    const frames: Frame[] = [];
    const margin = 0.8 * tickRate;
    const maxBacklog = MAX_BACKLOG_SECONDS * tickRate;
    this.framesDue++;

    while (!this.dropped && this.framesDue >= 1 && queue.size > 0 && frames.length < MAX_FRAMES_PER_TICK) {
      const frame = queue.next()!;
      frames.push(frame);
      this.last = frame;
      this.holding = holdsButton(frame);
      this.silent = false;
      this.framesDue--;
    }

    if (this.framesDue > margin) this.silent = true;
    if (this.silent) {
      for (; this.framesDue >= 1; this.framesDue--) frames.push(silence);
      this.framesDue = 0;
      this.holding = this.dropped = false;
    } else if (this.framesDue >= 1) {
      // A slow client clock must not use up the margin that stalls need.
      if (queue.size === 0 && this.framesDue > tickRate / 6) this.framesDue -= DRIFT_PER_TICK;
    } else {
      // A fast client clock must not build up a queue.
      while (queue.size > margin) queue.next();
      const maxIdleFrames = this.ticksWithBacklog >= tickRate ? maxBacklog : 0.2 * tickRate;
      while (queue.size > maxIdleFrames && !this.holding && !holdsButton(queue.peek()[0])) queue.next();
    }
    this.ticksWithBacklog = queue.size > maxBacklog ? this.ticksWithBacklog + 1 : 0;
    return frames;
  }
}
