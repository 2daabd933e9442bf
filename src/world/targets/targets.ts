import { isAlive } from "../combat/health.js";
import type { WorldContext } from "../context.js";
import type { Entity } from "../entities/entity.js";
import type { Npcs } from "../entities/npcs.js";
import type { Players } from "../entities/players.js";
import type { Pool } from "../entities/pool.js";
import { NEUTRAL } from "../match/teams.js";
import { clustersOf } from "../spatial/clusters.js";
import { handleOf } from "../spatial/grid.js";
import { isClearLine } from "../terrain/rays.js";
import { Candidates } from "./candidates.js";
import { NearestSearch } from "./nearest.js";

const MAX_DISTANCE = 0x7fff;
/** A hunter that prefers what it can see looks at so many of the nearest places where enemies stand. */
const MAX_LOOKS = 8;
/** When one NPC in this many is concerned, going through them all is quicker than searching for them. */
const BUSY_SHARE = 8;

/** Makes this the entity's target for the rest of the tick. */
export function aimAt(pool: Pool, id: number, { ref, x, y, pool: { middle } }: Entity): void {
  const [dx, dy] = [x - pool.xOf(id), y - pool.yOf(id)];
  const body = pool.body(id);
  body.target = ref;
  body.targetX = x;
  body.targetDy = dy;
  body.targetMiddle = middle;
  body.distance = Math.min(MAX_DISTANCE, Math.round(Math.sqrt(dx * dx + dy * dy)));
}

/**
 * Gives each hunter the nearest living enemy in its range and zone. The players, and the NPCs that are not on the largest
 * team, are the few. An NPC of the largest team is looked at only if it is near one of those, so a million can sleep.
 */
export class Targets {
  /** The refs of those that have, or have just given up, a target from `setTarget`. */
  readonly keepers = new Set<number>();
  /** The handles of the NPCs that have a target, and of those that had one in the tick before. */
  private hunters: number[] = [];
  private before: number[] = [];
  private readonly few: Candidates;
  /** Those of the largest team that are near the few, if any of the few hunts. */
  private readonly many: Candidates;
  private readonly search = new NearestSearch();
  private largestTeam = NEUTRAL;
  private isManyHunted = false;

  constructor(
    private readonly context: WorldContext,
    private readonly npcs: Npcs,
    private readonly players: Players,
  ) {
    this.few = new Candidates(context.space.height);
    this.many = new Candidates(context.space.height);
  }

  update(): void {
    const { npcs, players, few, many } = this;
    this.forgetTargets();
    this.largestTeam = npcs.largestTeam();
    this.isManyHunted = players.templates.some(({ hunts }) => hunts);
    few.grid.clear();
    many.grid.clear();
    if (this.isManyHunted || npcs.pools.some(({ hunts }) => hunts)) {
      for (const { pool } of players.values()) this.addTo(few, pool, 0);
      npcs.forEachOffTeam(this.largestTeam, this.addToFew);
      few.sort();
      this.seekForNpcs();
      for (const { pool } of players.values()) if (pool.hunts) this.seekForPlayer(pool);
    }
    for (const ref of this.keepers) this.keep(ref);

    for (const handle of this.hunters) this.announce(handle);
    for (const handle of this.before) if (npcs.grid.bodyOf(handle).target === 0) this.announce(handle);
  }

  /** Takes note of the target of an entity that has been restored. */
  adopt(pool: Pool, id: number): void {
    const { ref, target, keptTarget } = pool.body(id);
    if (keptTarget !== 0) this.keepers.add(ref);
    if (target !== 0 && pool.role === "npc") this.hunters.push(handleOf(pool, id));
  }

  private forgetTargets(): void {
    [this.before, this.hunters] = [this.hunters, this.before];
    this.hunters.length = 0;
    for (const ref of this.keepers) {
      const keeper = this.npcs.byRef(ref);
      if (keeper) this.before.push(handleOf(keeper.pool, keeper.id));
    }
    for (const handle of this.before) this.npcs.grid.bodyOf(handle).target = 0;
  }

  private announce(handle: number): void {
    const { grid } = this.npcs;
    grid.poolOf(handle).sleep.onTargetChanged(grid.idOf(handle));
  }

  private addTo(candidates: Candidates, pool: Pool, id: number): void {
    const team = pool.teams.of(id);
    if (team === NEUTRAL || !isAlive(pool, id)) return;
    candidates.add(pool.body(id).ref, team, pool.xOf(id), pool.yOf(id), pool.middle);
  }

  private readonly addToFew = (pool: Pool, id: number): void => {
    this.isManyHunted ||= pool.hunts;
    this.addTo(this.few, pool, id);
  };

  private readonly addToMany = (pool: Pool, id: number): void => {
    if (pool.teams.of(id) === this.largestTeam) this.addTo(this.many, pool, id);
  };

  private seekForNpcs(): void {
    const { npcs, few } = this;
    if (few.grid.count === 0) return;
    const isBusy = (few.grid.count + this.before.length) * BUSY_SHARE >= npcs.count;
    const forEachConcerned = isBusy ? npcs.forEach.bind(npcs) : this.searchAroundFew();
    if (this.isManyHunted) forEachConcerned(this.addToMany);
    this.many.sort();
    forEachConcerned(this.seekForNpc);
  }

  /** Those of the few that are close together share a search. An NPC may be visited twice. */
  private searchAroundFew(): (visit: (pool: Pool, id: number) => void) => void {
    const { npcs, players } = this;
    const { xs, ys, count } = this.few.grid;
    const hunting = [...npcs.pools, ...players.templates].filter(({ hunts }) => hunts);
    const range = Math.max(...hunting.map(({ kind }) => kind.range));
    const rise = this.isManyHunted ? range : Math.min(range, Math.max(...hunting.map((pool) => pool.verticalRange)));
    const clusters = clustersOf(Array.from({ length: count }, (_, i) => ({ x: xs[i], y: ys[i] })));
    return (visit) => {
      for (const { left, top, right, bottom } of clusters)
        npcs.grid.search(left - range, top - rise, right + range, bottom + rise, visit);
    };
  }

  private readonly seekForNpc = (pool: Pool, id: number): void => {
    if (pool.hunts && pool.body(id).target === 0 && this.seek(pool, id)) this.hunters.push(handleOf(pool, id));
  };

  private seekForPlayer(pool: Pool): void {
    const body = pool.body(0);
    const { ref, target, targetX, targetDy } = body;
    body.target = 0;
    this.seek(pool, 0);
    const isSame = body.target === target && body.targetX === targetX && body.targetDy === targetDy;
    if (!isSame || body.keptTarget !== 0) this.context.report(ref, "affected");
  }

  /** Returns whether it has found a target. */
  private seek(pool: Pool, id: number): boolean {
    const { search } = this;
    const team = pool.teams.of(id);
    if (team === NEUTRAL || !isAlive(pool, id)) return false;
    const x = pool.xOf(id);
    const y = pool.yOf(id);
    search.zone = pool.spawnOf(id)?.zone;
    if (search.zone) search.zoneOrigin = pool.originOf(id);
    if (!this.findNearest(pool, id, x, y, team)) return false;
    this.takeFound(pool, id, y);
    if (pool.prefersVisible) this.preferVisible(pool, id, x, y, team);
    return true;
  }

  private findNearest(pool: Pool, id: number, x: number, y: number, team: number): boolean {
    const { search } = this;
    search.start(x, y, team, pool.kind.range, pool.verticalRangeOf(id));
    search.scan(this.few);
    search.scan(this.many);
    return search.ref !== 0;
  }

  private takeFound(pool: Pool, id: number, y: number): void {
    const { search } = this;
    const body = pool.body(id);
    body.target = search.ref;
    body.targetX = search.foundX;
    body.targetDy = search.foundY - y;
    body.targetMiddle = search.middle;
    body.distance = search.distance;
  }

  /** If it can see none of them, it keeps the nearest. */
  private preferVisible(pool: Pool, id: number, x: number, y: number, team: number): void {
    const { search } = this;
    const { ref } = pool.body(id);
    for (let looks = 1; search.ref !== 0; looks++) {
      const { foundX, foundY, middle } = search;
      if (isClearLine(this.context.space, x, y - pool.middle, foundX, foundY - middle, ref, search.ref)) {
        this.takeFound(pool, id, y);
        break;
      }
      if (looks === MAX_LOOKS) break;
      search.skipped.push(foundX, foundY);
      this.findNearest(pool, id, x, y, team);
    }
    search.skipped.length = 0;
  }

  private keep(ref: number): void {
    const keeper = this.context.byRef(ref);
    const target = keeper && this.context.byRef(keeper.pool.body(keeper.id).keptTarget);
    if (!keeper || !target?.isAlive || !keeper.isAlive) {
      if (keeper) keeper.pool.body(keeper.id).keptTarget = 0;
      this.keepers.delete(ref);
      return;
    }
    const { pool, id } = keeper;
    if (pool.body(id).target === 0 && !pool.isPlayer) this.hunters.push(handleOf(pool, id));
    aimAt(pool, id, target);
  }
}
