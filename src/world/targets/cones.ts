import { copiedInto } from "../../fsm/internal.js";
import { isAlive } from "../combat/health.js";
import type { Pool } from "../entities/pool.js";
import { displacement } from "../movement/displacement.js";
import type { Point } from "../movement/movement.js";
import { headingOf } from "../movement/steering.js";
import { vectorOf } from "../spatial/angles.js";
import { clustersOf } from "../spatial/clusters.js";
import type { Grid } from "../spatial/grid.js";
import { type Candidates, HIDDEN } from "./candidates.js";
import type { NearestSearch } from "./nearest.js";
import { RangeCells } from "./range-cells.js";

/** With more candidates than this, a cell's list may be so long that a search outwards is quicker. */
export const MAX_WATCHED = 256;
/** The quick test's cone is this many degrees wider on each side than the exact one, so its rounding changes no result. */
const SLACK = 2;
/** Going through a whole kind is quicker than searching for those near a candidate, once one in so many is. */
const SHARE_FOR_SCAN = 16;
const UNIT = 16384;
const COSINES = Float64Array.from({ length: 360 }, (_, degrees) => vectorOf(degrees, UNIT).x / UNIT);
const SINES = Float64Array.from({ length: 360 }, (_, degrees) => vectorOf(degrees, UNIT).y / UNIT);
/** A watcher in `near` is its id, x, y, heading and first link. */
const WORDS = 5;

/** A candidate, with its index in their grid. */
interface Watched extends Point {
  middle: number;
  index: number;
}

/**
 * Finds the targets of many watchers with a field of view, among a few candidates. Such a search cannot be put off, and most
 * find nothing. So a watcher tries only those listed in its own cell, and first with a dot product.
 */
export class Cones {
  private readonly cells = new RangeCells();
  private watched: Watched[] = [];
  /** The kind that is looking, and those of its members whose cell has a list. The first `used` words are in use. */
  private pool: Pool | undefined = undefined;
  private near = new Int32Array(0);
  private used = 0;
  /** By kind, how many were near in the last tick. */
  private readonly wereNear = new Map<Pool, number>();

  constructor(
    private readonly grid: Grid,
    private readonly candidates: Candidates,
    private readonly search: NearestSearch,
    /** Called while `search` holds what the watcher has found. */
    private readonly onFound: (pool: Pool, id: number, y: number) => void,
  ) {}

  /** All members of these pools are on `team`. The candidates have been sorted. */
  update(pools: Pool[], team: number): void {
    const { grid, teams, middles } = this.candidates;
    const watched: Watched[] = (this.watched = []);
    for (let index = 0; index < grid.count; index++) {
      const candidate = grid.values[index];
      if (teams[candidate] !== team && teams[candidate] !== HIDDEN)
        watched.push({ x: grid.xs[index], y: grid.ys[index], middle: middles[candidate], index });
    }
    if (watched.length === 0) return;
    this.cells.fill(watched, Math.max(...pools.map(({ kind }) => kind.range)));
    for (const pool of pools) {
      this.pool = pool;
      this.used = 0;
      if (SHARE_FOR_SCAN * (this.wereNear.get(pool) ?? 0) >= pool.driver.end) this.scan(pool);
      else this.searchAround(pool.kind.range);
      this.wereNear.set(pool, this.used / WORDS);
      this.look(pool, team);
    }
  }

  /** An id that is free has a body all the same, and `look` leaves it out. */
  private scan(pool: Pool): void {
    const { movedThrough, tickRate } = pool;
    const { floats } = pool.movement;
    for (let id = 0, { end } = pool.driver; id < end; id++) {
      // As `Pool.xOf`, but with no test for standing still, which the CPU cannot predict.
      const { x, y, vx, vy, at } = pool.body(id);
      const drop = floats ? displacement(vy, at, movedThrough, tickRate) : 0;
      this.note(pool, id, x + displacement(vx, at, movedThrough, tickRate), y + drop);
    }
  }

  /** A watcher may be noted twice. */
  private searchAround(range: number): void {
    for (const { left, top, right, bottom } of clustersOf([...this.watched]))
      this.grid.search(left - range, top - range, right + range, bottom + range, this.visit);
  }

  private readonly visit = (pool: Pool, id: number, x: number, y: number): void => {
    if (pool === this.pool) this.note(pool, id, x, y);
  };

  /** It writes each, and keeps only one that is near, so that there is no branch to predict. */
  private note(pool: Pool, id: number, x: number, y: number): void {
    const { used } = this;
    if (used === this.near.length) this.near = copiedInto(new Int32Array(2 * used + 16 * WORDS), this.near);
    const { near } = this;
    const link = this.cells.firstAt(x, y);
    near[used] = id;
    near[used + 1] = x;
    near[used + 2] = y;
    near[used + 3] = headingOf(pool.movement, pool.body(id));
    near[used + 4] = link;
    this.used = used + WORDS * (-link >>> 31);
  }

  private look(pool: Pool, team: number): void {
    const { near, used, watched, search, candidates } = this;
    const { nexts, points } = this.cells;
    const { range, fieldOfView = 360 } = pool.kind;
    const half = Math.ceil(fieldOfView / 2) + SLACK;
    // Squares that keep their signs compare as their roots do.
    const least = half >= 180 ? -2 : COSINES[half] * Math.abs(COSINES[half]);
    for (let at = 0; at < used; at += WORDS) {
      const id = near[at];
      const x = near[at + 1];
      const y = near[at + 2];
      const heading = near[at + 3];
      let hasStarted = false;
      for (let link = near[at + 4]; link !== 0; link = nexts[link]) {
        const other = watched[points[link]];
        const dx = other.x - x;
        const dy = other.y - y;
        const drop = dy + pool.middle - other.middle;
        const ahead = dx * COSINES[heading] + drop * SINES[heading];
        const inCone = ahead * Math.abs(ahead) - least * (dx * dx + drop * drop);
        if (Math.min(inCone, range * range + range - dx * dx - dy * dy) < 0) continue;
        if (!hasStarted && (!pool.population.has(id) || pool.body(id).target !== 0 || !isAlive(pool, id))) break;
        if (!hasStarted) search.start(pool, id, x, y, team);
        hasStarted = true;
        search.offer(candidates, other.index, dx, dy);
      }
      if (hasStarted && search.ref !== 0) this.onFound(pool, id, y);
    }
  }
}
