import type { Pool } from "../entities/pool.js";
import { holds } from "../spatial/geometry.js";
import type { Box } from "../terrain/map.js";
import { type Candidates, HIDDEN } from "./candidates.js";
import { isInSight } from "./sight.js";

/** Among so few, most rows are empty, and it is quicker to look at each point. */
const MAX_FOR_PLAIN_SCAN = 16;

/** One hunter's search for its nearest enemy. Distances are rounded, and of two as near the lower ref wins. It is reused. */
export class NearestSearch {
  /** What has been found. `ref` is 0 if nothing has. */
  ref = 0;
  foundX = 0;
  foundY = 0;
  middle = 0;
  distance = 0;
  /** Pairs of `x` and `y` at which enemies are passed over. */
  readonly skipped: number[] = [];
  private zone: Box | undefined = undefined;
  /** The left edge of the copy of the map that the zone is in. */
  private zoneOrigin = 0;
  /** Set for a hunter with a field of view. */
  private watcher: Pool | undefined = undefined;
  private watcherId = 0;
  private x = 0;
  private y = 0;
  private team = 0;
  /** How far up and down it looks. */
  private rise = 0;
  /** The largest square of a distance that rounds to no more than `distance`. */
  private limit = 0;

  start(pool: Pool, id: number, x: number, y: number, team: number): void {
    const { range, fieldOfView } = pool.kind;
    this.zone = pool.spawnOf(id)?.zone;
    if (this.zone) this.zoneOrigin = pool.originOf(id);
    this.watcher = fieldOfView === undefined ? undefined : pool;
    this.watcherId = id;
    this.x = x;
    this.y = y;
    this.team = team;
    this.rise = pool.verticalRangeOf(id);
    this.ref = 0;
    this.distance = range;
    this.limit = range * range + range;
  }

  /** Goes through the rows from its own outwards, until they are further off than the best so far. */
  scan(candidates: Candidates): void {
    const { grid } = candidates;
    const { x, y } = this;
    const across = Math.max(0, grid.left - x, x - grid.right);
    if (grid.count === 0 || candidates.onlyTeam === this.team || across > this.distance) return;
    if (grid.count <= MAX_FOR_PLAIN_SCAN) return this.scanAll(candidates);
    const own = grid.rowOf(y);
    if (own >= grid.firstRow && own <= grid.lastRow) this.scanRow(candidates, own, 0);
    for (let up = Math.min(own - 1, grid.lastRow), down = Math.max(own + 1, grid.firstRow); ; up--, down++) {
      const above = y + 1 - ((up + 1) << grid.rowBits);
      const below = (down << grid.rowBits) - y;
      const goesUp = up >= grid.firstRow && this.canReach(across, above);
      if (goesUp) this.scanRow(candidates, up, above);
      if (down <= grid.lastRow && this.canReach(across, below)) this.scanRow(candidates, down, below);
      else if (!goesUp) return;
    }
  }

  private scanAll(candidates: Candidates): void {
    const { count, xs, ys, values } = candidates.grid;
    for (let i = 0; i < count; i++)
      if (candidates.teams[values[i]] !== this.team) this.offer(candidates, i, xs[i] - this.x, ys[i] - this.y);
  }

  private canReach(across: number, gap: number): boolean {
    return gap <= this.rise && gap <= this.distance && across * across + gap * gap <= this.limit;
  }

  /** Outwards on each side. No point of the row is nearer up or down than `gap`. */
  private scanRow(candidates: Candidates, row: number, gap: number): void {
    const { grid, teams } = candidates;
    const { xs, ys, values } = grid;
    const { x, y, team } = this;
    const first = grid.firstFrom(row, x);
    for (let i = first, end = grid.startOf(row + 1); i < end;) {
      const dx = xs[i] - x;
      if (dx > this.distance || dx * dx + gap * gap > this.limit) break;
      if (teams[values[i]] === team) i = candidates.otherTeamRight[i];
      else this.offer(candidates, i, dx, ys[i++] - y);
    }
    for (let i = first - 1, start = grid.startOf(row); i >= start;) {
      const dx = xs[i] - x;
      if (-dx > this.distance || dx * dx + gap * gap > this.limit) break;
      if (teams[values[i]] === team) i = candidates.otherTeamLeft[i];
      else this.offer(candidates, i, dx, ys[i--] - y);
    }
  }

  /** Takes the enemy at this index of the grid, if it is the best so far. */
  offer(candidates: Candidates, index: number, dx: number, dy: number): void {
    if (Math.abs(dy) <= this.distance && dx * dx + dy * dy <= this.limit) this.consider(candidates, index, dx, dy);
  }

  private consider(candidates: Candidates, index: number, dx: number, dy: number): void {
    const candidate = candidates.grid.values[index];
    if (candidates.teams[candidate] === HIDDEN) return;
    const ref = candidates.refs[candidate];
    const distance = (Math.sqrt(dx * dx + dy * dy) + 0.5) | 0;
    if (Math.abs(dy) > this.rise || (distance === this.distance && this.ref !== 0 && ref > this.ref)) return;
    const x = this.x + dx;
    const y = this.y + dy;
    if ((this.zone !== undefined || this.skipped.length > 0) && this.isExcluded(x, y)) return;
    const { watcher } = this;
    if (watcher && !isInSight(watcher, this.watcherId, this.x, this.y, x, y - candidates.middles[candidate], ref))
      return;
    this.ref = ref;
    this.foundX = x;
    this.foundY = y;
    this.middle = candidates.middles[candidate];
    this.distance = distance;
    this.limit = distance * distance + distance;
  }

  private isExcluded(x: number, y: number): boolean {
    const { zone, skipped } = this;
    for (let i = 0; i < skipped.length; i += 2) if (skipped[i] === x && skipped[i + 1] === y) return true;
    return zone !== undefined && !holds(zone, x - this.zoneOrigin, y);
  }
}
