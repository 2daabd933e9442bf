import type { Groups } from "../entities/groups.js";
import type { Npcs } from "../entities/npcs.js";
import type { Pool } from "../entities/pool.js";
import type { Space } from "../movement/space.js";
import { Passage } from "./passage.js";

/** Some of the NPCs of some pools. Each pool has either all of its members here, or a set of ids. */
export class Selection {
  private readonly ids = new Map<Pool, Set<number> | undefined>();

  /** It starts with none of their members, or with all. */
  constructor(
    readonly pools: Pool[],
    isWhole: boolean,
  ) {
    for (const pool of pools) this.ids.set(pool, isWhole ? undefined : new Set());
  }

  /** The members of these pools that have moved or changed, and maybe others. */
  static stirred(pools: Pool[]): Selection {
    const selection = new Selection(pools, false);
    for (const pool of pools) selection.ids.set(pool, new Set(pool.trail!.stirred));
    return selection;
  }

  get size(): number {
    return this.pools.reduce((sum, pool) => sum + (this.ids.get(pool) ?? pool.population).size, 0);
  }

  add(pool: Pool, id: number): void {
    this.ids.get(pool)?.add(id);
  }

  /** Adds those that may have met one of `others`. Once searching has cost more than taking all would, it takes all. */
  addNear(others: Iterable<Passage>, npcs: Npcs, groups: Groups, space: Space): void {
    if (this.pools.length === 0) return;
    const step = space.maxStep();
    const { tileWidth, tileHeight } = space.terrain.map;
    const reach = groups.largestSide + (space.blocks.isEmpty ? 0 : Math.max(tileWidth, tileHeight));
    const [across, down] = [reach + step.x, reach + step.y];
    let budget = this.pools.reduce((sum, { population }) => sum + population.size, 0);
    const visit = (pool: Pool, id: number) => {
      budget--;
      this.add(pool, id);
    };
    for (const { left, right, top, bottom } of others) {
      npcs.grid.search(left - across, top - down, right + across, bottom + down, visit);
      if (budget >= 0) continue;
      for (const pool of this.pools) this.ids.set(pool, undefined);
      return;
    }
  }

  /** In the order of their pools and ids. */
  forEach(visit: (pool: Pool, id: number) => void): void {
    for (const [pool, ids] of this.ids) {
      const { population } = pool;
      if (ids) {
        for (const id of Int32Array.from(ids).sort()) if (population.has(id)) visit(pool, id);
      } else {
        for (let id = 0, { end } = pool.driver; id < end; id++) if (population.has(id)) visit(pool, id);
      }
    }
  }

  /** Each holds only until the next. */
  *passages(): Generator<Passage> {
    const passage = new Passage();
    for (const [pool, ids] of this.ids)
      for (const id of ids ?? pool.ids()) if (pool.population.has(id)) yield passage.read(pool, id);
  }
}
