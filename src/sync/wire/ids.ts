import type { Layout } from "./layout.js";

/** Ids below the first take one byte, those below the second two, and the others three or more. */
const ONE_BYTE_END = 128;
export const SHORT_IDS_END = 255;

/** How often an object changes. Each change repeats its id, so the few short ids go to the busiest. */
export const enum Traffic {
  Low,
  Medium,
  High,
}

/** Reuses released numbers, so that they stay small and take few bytes. */
export class IdPool {
  private readonly free: number[] = [];

  constructor(private readonly next: () => number) {}

  take(): number {
    return this.free.pop() ?? this.next();
  }

  release(id: number): void {
    this.free.push(id);
  }
}

/**
 * The ids of objects on the wire. One is reused only for an object of the same type, because a decoder may still hold the
 * previous object under that id.
 */
export class Ids {
  /** By type and then by traffic. */
  private readonly pools = new Map<Layout, IdPool[]>();
  private readonly freed: [IdPool, number][] = [];
  /** By traffic, the short ids that are left, lowest last. */
  private readonly short: number[][];

  constructor(
    /** Gives an id that nothing in the state has had. */
    private readonly next: () => number,
    /** Short ids that nothing else will be given, lowest first. */
    short: number[] = [],
    /** The most objects of high traffic that there can be. One-byte ids are kept for them. */
    maxBusy = 0,
  ) {
    const kept = Math.min(maxBusy, short.filter((id) => id < ONE_BYTE_END).length);
    this.short = [[], short.slice(kept).reverse(), short.slice(0, kept).reverse()];
  }

  poolFor(layout: Layout, traffic: Traffic): IdPool {
    if (!this.pools.has(layout)) this.pools.set(layout, []);
    return (this.pools.get(layout)![traffic] ??= new IdPool(() => this.takeNew(traffic)));
  }

  /** A decoder forgets an object only at the end of the patch that removed it. */
  releaseAfterPatch(pool: IdPool, id: number): void {
    this.freed.push([pool, id]);
  }

  endPatch(): void {
    for (const [pool, id] of this.freed) pool.release(id);
    this.freed.length = 0;
  }

  private takeNew(traffic: Traffic): number {
    return traffic === Traffic.Low ? this.next() : (this.short[traffic].pop() ?? this.takeNew(traffic - 1));
  }
}
