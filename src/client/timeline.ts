import type { ActiveState } from "../protocol/index.js";

export interface Sample {
  tick: number;
  x: number;
  y: number;
  facing: number;
  aim: number;
  heading: number;
  /** It changes when the entity is put somewhere, as on respawning. */
  teleports: number;
  states: ActiveState[];
}

const SAMPLES_KEPT = 16;

/** Part of the way between two angles, the short way round. */
function turn(from: number, to: number, share: number): number {
  const change = ((to - from + 540) % 360) - 180;
  return (from + change * share + 360) % 360;
}

/** An entity's recent past, as of each patch. */
export class Timeline {
  private readonly samples: Sample[] = [];

  add(sample: Sample): void {
    if (this.samples.at(-1)?.tick === sample.tick) this.samples.pop();
    if (this.samples.push(sample) > SAMPLES_KEPT) this.samples.shift();
  }

  /** Whether it was teleported between the last two samples. */
  get justTeleported(): boolean {
    return this.samples.length > 1 && this.samples.at(-1)!.teleports !== this.samples.at(-2)!.teleports;
  }

  /** Where it was at a tick, which may be fractional. It never guesses beyond the last patch. */
  at(tick: number): Sample {
    const { samples } = this;
    const index = samples.findIndex((sample) => sample.tick >= tick);
    if (index <= 0) return samples.at(index)!;
    const [before, after] = [samples[index - 1], samples[index]];
    if (after.teleports !== before.teleports) return tick < after.tick ? before : after;
    const share = (tick - before.tick) / (after.tick - before.tick);
    const { facing, states } = after.states.every(({ since }) => since <= tick) ? after : before;
    return {
      tick,
      x: before.x + (after.x - before.x) * share,
      y: before.y + (after.y - before.y) * share,
      facing,
      aim: turn(before.aim, after.aim, share),
      heading: turn(before.heading, after.heading, share),
      teleports: after.teleports,
      states,
    };
  }
}

/** The server's tick to draw others at: a steady clock, far enough behind that jitter does not starve it. */
export class PlaybackClock {
  private offset: number | undefined;
  private jitter = 0;
  private latest = 0;
  private shown = 0;

  constructor(
    private readonly tickRate: number,
    private readonly patchEvery: number,
  ) {}

  onPatch(tick: number, now: number): void {
    const offset = tick - (now / 1000) * this.tickRate;
    const error = offset - (this.offset ?? Infinity);
    // After a pause or a long stall, easing would take seconds.
    if (Math.abs(error) > this.tickRate / 2 || tick === this.latest) this.offset = offset;
    else {
      this.offset! += error * 0.05;
      this.jitter += (Math.abs(error) - this.jitter) * 0.05;
    }
    this.latest = tick;
  }

  /** The tick to draw at `now`. No later call gives an earlier one. */
  tickAt(now: number, paused: boolean): number {
    this.shown = this.peek(now, paused);
    return this.shown;
  }

  /** What `tickAt` would give, with no effect on drawing. */
  peek(now: number, paused: boolean): number {
    const wanted = (now / 1000) * this.tickRate + this.offset! - (this.patchEvery + 1 + 2.5 * this.jitter);
    return paused ? this.latest : Math.min(this.latest, Math.max(this.shown, wanted));
  }
}
