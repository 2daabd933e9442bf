import type { Host } from "./driver.js";
import { nextDue } from "../store/due.js";
import { SleepFilter } from "./sleep-filter.js";
import type { Store } from "../store/store.js";

/** A smaller population does not repay the tables of `Quiet`. */
const MIN_FOR_FILTER = 32;
/** Where the tables were of no use, so many are stepped before they are tried again. */
const FILTER_BACKOFF = 8;
/** The rows of a smaller population stay in the cache anyway. A host's data, and its other populations, need room too. */
const MIN_FOR_PREFETCH = { alone: 131_072, hosted: 8192 };
const BATCH = 32;

/** Says which instance a step comes to next. That is always the lowest id which is due and may have something to do. */
export class DueScanner {
  private filter: SleepFilter | undefined = undefined;
  private backoff = 0;
  private readonly minForPrefetch: number;
  /** Those from `next` to `count` were due when the ids before `scanned` were looked through. */
  private readonly batch: number[] = [];
  private next = 0;
  private count = 0;
  private scanned = 0;
  /** Kept only so that the reads which make it are not optimised away. */
  private fetched = 0;

  constructor(
    private readonly store: Store,
    private readonly host: Host | undefined,
  ) {
    this.minForPrefetch = host ? MIN_FOR_PREFETCH.hosted : MIN_FOR_PREFETCH.alone;
  }

  begin(): void {
    const { store } = this;
    // A host writes params just before an instance's step, so it must hear of each that is due.
    if (!this.host && store.end >= MIN_FOR_FILTER) this.filter ??= new SleepFilter(store);
    this.next = this.count = this.scanned = 0;
    store.highestWoken = -1;
  }

  /** The first from `from` on, or else the end. */
  first(from: number): number {
    const { store, filter } = this;
    const { dueAt, end, tick } = store;
    let id = this.firstDue(from);
    // For one alone, the tables are no quicker than a step.
    while (filter !== undefined && id + 1 < end && dueAt[id + 1] <= tick && --this.backoff < 0) {
      const stop = filter.skip(id);
      this.backoff = stop === id ? FILTER_BACKOFF : 0;
      if (stop === end || dueAt[stop] <= tick) return stop;
      id = this.firstDue(stop);
    }
    return id;
  }

  private firstDue(from: number): number {
    const { dueAt, end, tick } = this.store;
    if (from < end && dueAt[from] <= tick) return from;
    return end < this.minForPrefetch ? nextDue(dueAt, from, end, tick) : this.firstOfBatch(from);
  }

  private firstOfBatch(from: number): number {
    const { dueAt, end, tick, highestWoken } = this.store;
    // The batch may lack those that an action has woken since.
    if (from <= highestWoken) {
      from = nextDue(dueAt, from, highestWoken + 1, tick);
      if (from <= highestWoken) return from;
    }
    for (;;) {
      while (this.next < this.count) {
        const id = this.batch[this.next++];
        if (id >= from && dueAt[id] <= tick) return id;
      }
      if (this.scanned >= end) return end;
      this.fillBatch(Math.max(from, this.scanned));
    }
  }

  /** Reading a word of each first has the processor fetch many rows at once, where it would wait for each in turn. */
  private fillBatch(from: number): void {
    const { store, host, batch } = this;
    const { dueAt, end, tick } = store;
    let count = 0;
    let id = nextDue(dueAt, from, end, tick);
    for (; id < end && count < BATCH; id = nextDue(dueAt, id + 1, end, tick)) batch[count++] = id;
    let fetched = 0;
    for (let i = 0; i < count; i++) fetched ^= store.prefetch(batch[i]);
    if (host?.prefetch) for (let i = 0; i < count; i++) fetched ^= host.prefetch(batch[i]);
    this.fetched = fetched;
    this.next = 0;
    this.count = count;
    this.scanned = id;
  }
}
