import type { Host } from "./driver.js";
import { nextDue } from "../store/due.js";
import { SleepFilter } from "./sleep-filter.js";
import type { Store } from "../store/store.js";

/** In a smaller population, building a `SleepFilter` costs more than it saves. */
const MIN_FOR_FILTER = 32;
/** After the filter fails to skip an instance, this many are stepped before it is tried again. */
const FILTER_BACKOFF = 8;
/** Smaller populations stay in the cache. The limit is lower with a host, whose own data shares the cache. */
const MIN_FOR_PREFETCH = { alone: 131_072, hosted: 8192 };
const BATCH = 32;

/** Finds the next instance to step: always the lowest id that is due and that the sleep filter does not skip. */
export class DueScanner {
  private filter: SleepFilter | undefined = undefined;
  private backoff = 0;
  private readonly minForPrefetch: number;
  /** Prefetched ids, all below `scanned`. Those from index `next` to `count` have yet to be stepped. */
  private readonly batch: number[] = [];
  private next = 0;
  private count = 0;
  private scanned = 0;
  /** Stores the result of prefetching, so that the compiler does not remove the reads. */
  private fetched = 0;

  constructor(
    private readonly store: Store,
    private readonly host: Host | undefined,
  ) {
    this.minForPrefetch = host ? MIN_FOR_PREFETCH.hosted : MIN_FOR_PREFETCH.alone;
  }

  begin(): void {
    const { store } = this;
    // A host writes params just before each step, so with a host no due instance may be skipped.
    if (!this.host && store.end >= MIN_FOR_FILTER) this.filter ??= new SleepFilter(store);
    this.next = this.count = this.scanned = 0;
    store.highestWoken = -1;
  }

  /** The first id from `from` on that needs a step, or `store.end` if there is none. */
  first(from: number): number {
    const { store, filter } = this;
    const { dueAt, end, tick } = store;
    let id = this.firstDue(from);
    // The filter pays only for consecutive due instances.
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
    // An action may have woken instances since the batch was filled.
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

  /** Collects the next due ids and reads their rows, so that the cache misses overlap. */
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
