/** What a pacer needs of `room.inputs.get(sessionId)`. */
export interface InputQueue<Frame> {
  readonly size: number;
  next(): Frame | undefined;
  peek(): readonly Frame[];
}

export interface PacerOptions<Frame> {
  tickRate: number;
  /** The frame that the server plays for a silent client. It should cancel whatever is held. */
  silence: Frame;
  /** Whether a frame holds any button, and so must not be dropped. */
  holdsButton: (frame: Frame) => boolean;
}

const MAX_FRAMES_PER_TICK = 4;
const FORGIVEN_A_TICK = 0.05;
/** A queue that stays longer than this for a whole second is no help against jitter, and only adds lag. */
const MAX_STANDING_SECONDS = 0.05;

/**
 * Paces one player's frames so that its clock is never ahead of the room's, nor more than 0.8 s behind.
 * A hold is then as many steps as the client sent, whatever the network did, and sending faster gains nothing.
 * ```ts
 * for (const frame of pacer.take(this.inputs.get(sessionId))) stepPlayer(frame);   // once each tick
 * ```
 */
export class InputPacer<Frame> {
  private owed = 0;
  private silent = true;
  /** However soon a dropped client is back, the server plays for it once, to cancel what it held. */
  private dropped = false;
  private holding = false;
  /** For how many ticks in a row the queue has been too long to let stand. */
  private ticksStanding = 0;
  private last: Frame | undefined;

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
    const { tickRate, silence, holdsButton } = this.options;
    const frames: Frame[] = [];
    const margin = 0.8 * tickRate;
    const mostStanding = MAX_STANDING_SECONDS * tickRate;
    this.owed++;

    while (!this.dropped && this.owed >= 1 && queue.size > 0 && frames.length < MAX_FRAMES_PER_TICK) {
      const frame = queue.next()!;
      frames.push(frame);
      this.last = frame;
      this.holding = holdsButton(frame);
      this.silent = false;
      this.owed--;
    }

    if (this.owed > margin) this.silent = true;
    if (this.silent) {
      for (; this.owed >= 1; this.owed--) frames.push(silence);
      this.owed = 0;
      this.holding = this.dropped = false;
    } else if (this.owed >= 1) {
      // A slow client clock must not use up the margin that stalls need.
      if (queue.size === 0 && this.owed > tickRate / 6) this.owed -= FORGIVEN_A_TICK;
    } else {
      // A fast one must not build a queue.
      while (queue.size > margin) queue.next();
      const mostIdle = this.ticksStanding >= tickRate ? mostStanding : 0.2 * tickRate;
      while (queue.size > mostIdle && !this.holding && !holdsButton(queue.peek()[0])) queue.next();
    }
    this.ticksStanding = queue.size > mostStanding ? this.ticksStanding + 1 : 0;
    return frames;
  }
}
