import type { Layout } from "./layout.js";

/** Ids below this take one or two bytes, and the others three or more. */
export const SHORT_IDS_END = 255;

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
  private readonly pools = new Map<Layout, IdPool>();
  private readonly freed: [IdPool, number][] = [];

  constructor(
    /** Gives an id that nothing in the state has had. */
    private readonly next: () => number,
    /** Short ids that nothing else will be given, lowest last. */
    private readonly short: number[],
  ) {}

  /** The few short ids go to the types that change often, since each change repeats the id. */
  poolFor(layout: Layout, changesOften: boolean): IdPool {
    if (!this.pools.has(layout))
      this.pools.set(layout, new IdPool(() => (changesOften ? this.short.pop() : undefined) ?? this.next()));
    return this.pools.get(layout)!;
  }

  /** A decoder forgets an object only at the end of the patch that removed it. */
  releaseAfterPatch(pool: IdPool, id: number): void {
    this.freed.push([pool, id]);
  }

  endPatch(): void {
    for (const [pool, id] of this.freed) pool.release(id);
    this.freed.length = 0;
  }
}
