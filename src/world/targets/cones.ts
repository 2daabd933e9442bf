import { isAlive } from "../combat/health.js";
import type { Pool } from "../entities/pool.js";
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
/** With more of a kind than this for each candidate, searching for those near one is quicker than going through them all. */
const MAX_SCANNED = 256;
/** Candidates are listed this far beyond the range, so no gap is known to be wider. */
const MAX_GAP = 160;
/** A gap is measured to a cone that is so many degrees wider on each side, and counts as so many pixels less, for rounding. */
const SLACK = 2;
const UNIT = 16384;
const COSINES = Float64Array.from({ length: 360 }, (_, degrees) => vectorOf(degrees, UNIT).x / UNIT);
const SINES = Float64Array.from({ length: 360 }, (_, degrees) => vectorOf(degrees, UNIT).y / UNIT);

/** What is kept of a watcher's last look: its body's `at`, its pixels a tick, and the travel by which it must look again. */
const Note = { At: 0, Speed: 1, Due: 2, Size: 3 };

/** A candidate, with its index in their grid. */
interface Watched extends Point {
  middle: number;
  index: number;
}

/**
 * Finds the targets of many watchers with a field of view, among a few candidates. Such a search cannot be put off, and most
 * find nothing. So a watcher measures the gap from its cone to the candidates of its cell, and tries only those with none.
 * It then does not look until it and they can have closed the smallest gap, or it has been woken.
 */
export class Cones {
  private readonly cells = new RangeCells();
  private watched: Watched[] = [];
  private byRef = new Map<number, Watched>();
  private team = 0;
  /** The sum over all ticks of the furthest that a candidate has moved. */
  private travel = 0;
  private readonly notes = new Map<Pool, Float64Array>();

  constructor(
    private readonly grid: Grid,
    private readonly candidates: Candidates,
    private readonly search: NearestSearch,
    /** Called while `search` holds what the watcher has found. */
    private readonly onFound: (pool: Pool, id: number, y: number) => void,
  ) {}

  /** All members of these pools are on `team`. The candidates have been sorted. */
  update(pools: Pool[], team: number): void {
    this.team = team;
    this.listWatched();
    const { watched } = this;
    if (watched.length === 0) return;
    this.cells.fill(watched, Math.max(...pools.map(({ kind }) => kind.range)) + MAX_GAP);
    for (const pool of pools) {
      if (pool.driver.end <= MAX_SCANNED * watched.length) this.scan(pool);
      else this.searchAround(pool);
    }
  }

  private listWatched(): void {
    const { grid, refs, teams, middles } = this.candidates;
    const byRef = new Map<number, Watched>();
    let furthest = 0;
    for (let index = 0; index < grid.count; index++) {
      const candidate = grid.values[index];
      if (teams[candidate] === this.team || teams[candidate] === HIDDEN) continue;
      const [x, y] = [grid.xs[index], grid.ys[index]];
      const old = this.byRef.get(refs[candidate]);
      furthest = Math.max(furthest, old ? lengthOf(x - old.x, y - old.y) : MAX_GAP);
      byRef.set(refs[candidate], { x, y, middle: middles[candidate], index });
    }
    this.travel += furthest;
    this.byRef = byRef;
    this.watched = [...byRef.values()];
  }

  /** Whatever changes a body first brings its `at` up to date, so one whose `at` is as noted has gone straight on. */
  private scan(pool: Pool): void {
    const { movedThrough: now, tickRate, driver } = pool;
    const { travel } = this;
    let notes = this.notes.get(pool);
    if (!notes || notes.length < Note.Size * driver.end)
      this.notes.set(pool, (notes = new Float64Array(Note.Size * pool.capacity)));
    for (let id = 0, { end } = driver; id < end; id++) {
      const note = Note.Size * id;
      const { at } = pool.body(id);
      if (at === notes[note + Note.At] && travel + notes[note + Note.Speed] * now < notes[note + Note.Due]) continue;
      if (!pool.population.has(id)) continue;
      const gap = this.look(pool, id, pool.xOf(id), pool.yOf(id));
      const { vx, vy } = pool.body(id);
      const speed = lengthOf(vx, vy) / tickRate;
      notes[note + Note.At] = at;
      notes[note + Note.Speed] = speed;
      notes[note + Note.Due] = at === now ? 0 : travel + speed * now + gap - SLACK;
    }
  }

  /** A watcher may be visited twice. */
  private searchAround(watchers: Pool): void {
    const { range } = watchers.kind;
    const visit = (pool: Pool, id: number, x: number, y: number) => {
      if (pool === watchers && pool.body(id).target === 0) this.look(pool, id, x, y);
    };
    for (const { left, top, right, bottom } of clustersOf([...this.watched]))
      this.grid.search(left - range, top - range, right + range, bottom + range, visit);
  }

  /** Finds its target. Returns a distance by which every candidate is outside its cone or its range. */
  private look(pool: Pool, id: number, x: number, y: number): number {
    const { watched, search, cells } = this;
    const { range, fieldOfView = 360 } = pool.kind;
    const half = Math.min(180, ((fieldOfView + 1) >> 1) + SLACK);
    const heading = headingOf(pool.movement, pool.body(id));
    let least = MAX_GAP;
    for (let link = cells.firstAt(x, y); link !== 0; link = cells.nexts[link]) {
      const other = watched[cells.points[link]];
      const dx = other.x - x;
      const dy = other.y - y;
      const drop = dy + pool.middle - other.middle;
      const ahead = dx * COSINES[heading] + drop * SINES[heading];
      const aside = Math.abs(drop * COSINES[heading] - dx * SINES[heading]);
      const gap = Math.max(aside * COSINES[half] - ahead * SINES[half], lengthOf(dx, dy) - range - 1);
      if (gap <= 0) {
        if (least > 0) search.start(pool, id, x, y, this.team);
        search.offer(this.candidates, other.index, dx, dy);
      }
      least = Math.min(least, gap);
    }
    if (least <= 0 && search.ref !== 0 && isAlive(pool, id)) this.onFound(pool, id, y);
    return least;
  }
}

function lengthOf(dx: number, dy: number): number {
  return Math.sqrt(dx * dx + dy * dy);
}
