import type { Pool } from "./pool.js";

/**
 * The pools of NPCs that a tick visits. One that is empty as a tick begins is left out, and its clock stands still
 * until it is caught up. So a kind with no members costs nothing.
 */
export class ActivePools {
  /** In the order of their kinds. Some may be empty. The list is replaced and never changed, so a loop may keep it. */
  pools: readonly Pool[] = [];
  /** Gives a pool that has missed ticks whatever else those would have given it. */
  onCatchUp: ((pool: Pool) => void) | undefined = undefined;
  private ticks = 0;
  /** Those that are left out, each with the value of `ticks` that it has been brought up to. */
  private readonly idle = new Map<Pool, number>();
  private idleMoves = 0;

  get hasIdle(): boolean {
    return this.idle.size > 0;
  }

  /** Changes of state so far, in all pools. */
  get moves(): number {
    return this.pools.reduce((sum, { driver }) => sum + driver.moves, this.idleMoves);
  }

  /** Returns the pools to step in this tick. One that is activated later counts as having been through it. */
  beginTick(): readonly Pool[] {
    if (this.pools.some(isEmpty)) {
      for (const pool of this.pools.filter(isEmpty)) {
        this.idle.set(pool, this.ticks);
        this.idleMoves += pool.driver.moves;
      }
      this.pools = this.pools.filter((pool) => !isEmpty(pool));
    }
    this.ticks++;
    return this.pools;
  }

  /** Call before a pool gets a member. */
  activate(pool: Pool): void {
    if (!this.idle.has(pool)) return;
    this.catchUp(pool);
    this.idle.delete(pool);
    this.idleMoves -= pool.driver.moves;
    this.pools = [...this.pools, pool].sort((a, b) => a.kindIndex - b.kindIndex);
  }

  /** Call before reading the clock or the tuning of pools that may be empty. */
  catchUpAll(): void {
    for (const pool of this.idle.keys()) this.catchUp(pool);
  }

  private catchUp(pool: Pool): void {
    const missed = this.ticks - this.idle.get(pool)!;
    if (missed === 0) return;
    this.idle.set(pool, this.ticks);
    pool.driver.skipTicks(missed);
    pool.movedThrough += missed;
    this.onCatchUp?.(pool);
  }
}

function isEmpty({ population }: Pool): boolean {
  return population.size === 0;
}
