import type { ActiveState } from "../../protocol/index.js";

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

/** How many arrivals the clock goes by, and how many of the latest among them it takes for accidents. */
const ARRIVALS_KEPT = 30;
const OUTLIERS = 2;
/** Waiting longer for a late patch than for a usual one would use up the lag that `rewind` makes up for. */
const MAX_JITTER_SECONDS = 0.1;
/** The share of its error that the clock makes up at each patch. */
const EASING = 0.1;
/** For a patch that is later than those before it. */
const MARGIN_TICKS = 0.5;

/** The server's tick to draw others at: a steady clock, far enough behind that jitter does not starve it. */
export class PlaybackClock {
  /** The server's tick less the local time in ticks, as a late patch gives it. */
  private offset: number | undefined;
  /** The same as of each recent arrival. The lower it is, the later the patch came. */
  private arrivals: number[] = [];
  private arrivedAt = -Infinity;
  private latest = 0;
  private shown = 0;

  constructor(
    private readonly tickRate: number,
    private readonly patchEvery: number,
  ) {}

  onPatch(tick: number, now: number): void {
    const time = (now / 1000) * this.tickRate;
    const offset = tick - time;
    // After a pause or a long stall, easing would take seconds.
    if (Math.abs(offset - (this.offset ?? Infinity)) > this.tickRate / 2 || tick === this.latest) this.arrivals = [];
    // The patches that a stall held up come in a bunch. They count as one, or it would be taken for lasting jitter.
    if (time - this.arrivedAt > this.patchEvery / 4 || this.arrivals.length === 0) this.arrivals.push(offset);
    if (this.arrivals.length > ARRIVALS_KEPT) this.arrivals.shift();
    if (this.arrivals.length <= OUTLIERS) this.offset = offset;
    else this.offset! += (this.lateOffset() - this.offset!) * EASING;
    this.arrivedAt = time;
    this.latest = tick;
  }

  /** The tick to draw at `now`. No later call gives an earlier one. */
  tickAt(now: number, paused: boolean): number {
    this.shown = this.peek(now, paused);
    return this.shown;
  }

  /** What `tickAt` would give, with no effect on drawing. */
  peek(now: number, paused: boolean): number {
    const wanted = (now / 1000) * this.tickRate + this.offset! - (this.patchEvery + MARGIN_TICKS);
    return paused ? this.latest : Math.min(this.latest, Math.max(this.shown, wanted));
  }

  private lateOffset(): number {
    const sorted = [...this.arrivals].sort((a, b) => a - b);
    return Math.max(sorted[OUTLIERS], sorted[sorted.length >> 1] - MAX_JITTER_SECONDS * this.tickRate);
  }
}
