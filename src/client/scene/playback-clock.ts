/** How many patch arrivals the clock averages over, and how many of the most delayed it ignores. */
const ARRIVALS_KEPT = 30;
const OUTLIERS = 2;
/** The most delay that is added for jitter. More would use up the lag that `rewind` compensates. */
const MAX_JITTER_SECONDS = 0.1;
/** The fraction of its error that the clock corrects at each patch. */
const EASING = 0.1;
/** Extra delay, in case a patch is more delayed than the recent ones. */
const MARGIN_TICKS = 0.5;

/** Gives the tick at which other entities are drawn. It runs steadily, far enough behind the server to hide jitter. */
export class PlaybackClock {
  /** The server's tick minus the local time in ticks, estimated for a delayed patch. */
  private offset: number | undefined;
  /** The offset of each recent patch. The lower it is, the more that patch was delayed. */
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
    // Patches that a stall delayed arrive together. They count as one, so that a stall is not taken for jitter.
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
