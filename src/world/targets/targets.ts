import { isAlive, isIntangible } from "../combat/health.js";
import type { WorldContext } from "../context.js";
import { type Body, UNRESOLVED } from "../entities/body.js";
import type { Entity } from "../entities/entity.js";
import type { Npcs } from "../entities/npcs.js";
import type { Players } from "../entities/players.js";
import type { Pool } from "../entities/pool.js";
import { NEUTRAL } from "../match/teams.js";
import { clustersOf } from "../spatial/clusters.js";
import { handleOf } from "../spatial/grid.js";
import type { Box } from "../terrain/map.js";
import { isClearLine } from "../terrain/rays.js";
import { Candidates, HIDDEN } from "./candidates.js";
import { Cones, MAX_WATCHED } from "./cones.js";
import { NearestSearch } from "./nearest.js";
import { isHiddenFrom } from "./sight.js";

const MAX_DISTANCE = 0x7fff;
/** A hunter that prefers what it can see looks at so many of the nearest places where enemies stand. */
const MAX_LOOKS = 8;
const TICKS_PER_RECOUNT = 64;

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
 * Gives each hunter the nearest living enemy in its range and zone, as they all stood when the tick began.
 *
 * - The players, and the NPCs that are not on the largest team, are the few. An NPC of the largest team is looked at only if
 *   it is near one of those, so the rest cost nothing.
 * - A hunter only notes where it stood. The search is made once something reads its target, which for a sleeper may be never.
 * - The search of one with a field of view is made at once. For a kind that is all on the largest team, `Cones` makes them.
 */
export class Targets {
  /** The refs of those that have, or have just given up, a target from `setTarget`. */
  readonly keepers = new Set<number>();
  /** The handles of the NPCs that may have a target, and of those that may have had one in the tick before. */
  private hunters = new Handles();
  private before = new Handles();
  private readonly few: Candidates;
  /** Those of the largest team that are near the few, if any of the few hunts. */
  private readonly many: Candidates;
  private readonly search = new NearestSearch();
  private readonly cones: Cones;
  /** The kinds that are left to `cones` in this tick, and how many of their members had a target in the last. */
  private readonly watchers: Pool[] = [];
  private watching = 0;
  private largestTeam = NEUTRAL;
  private isManyHunted = false;
  private updates = 0;

  constructor(
    private readonly context: WorldContext,
    private readonly npcs: Npcs,
    private readonly players: Players,
  ) {
    this.few = new Candidates(context.space.height);
    this.many = new Candidates(context.space.height);
    this.cones = new Cones(npcs.grid, this.few, this.search, (pool, id, y) => {
      this.takeFound(pool, id, y);
      this.hunters.add(pool, id);
    });
  }

  update(): void {
    const { npcs, players, few, many } = this;
    const { grid } = npcs;
    this.forgetTargets();
    few.grid.clear();
    many.grid.clear();
    if (this.watchers.length > 0) this.watchers.length = 0;
    this.isManyHunted = players.templates.some(hunts);
    if (this.isManyHunted || npcs.active.pools.some(hunts)) this.gather();
    few.sort();
    many.sort();
    const noted = this.hunters.count;
    if (this.watchers.length > 0) this.cones.update(this.watchers, this.largestTeam);
    this.watching = this.hunters.count - noted;
    for (const { pool } of players.values()) if (pool.hunts) this.seekForPlayer(pool);
    for (const ref of this.keepers) this.keep(ref);

    const { hunters, before } = this;
    for (let i = 0; i < hunters.count; i++) this.announce(hunters.list[i]);
    for (let i = 0; i < before.count; i++) if (grid.bodyOf(before.list[i]).target === 0) this.announce(before.list[i]);
  }

  /** Makes the search of one whose target is UNRESOLVED. Until then its target's fields hold its own place and team. */
  resolve(pool: Pool, id: number): void {
    const body = pool.body(id);
    const { targetX: x, targetDy: y, distance: team } = body;
    body.target = 0;
    if (!this.findNearest(pool, id, x, y, team)) return;
    this.takeFound(pool, id, y);
    if (pool.prefersVisible && pool.kind.fieldOfView === undefined) this.preferVisible(pool, id, x, y, team);
  }

  resolveAll(): void {
    const { grid } = this.npcs;
    for (const handle of this.hunters.list.slice(0, this.hunters.count))
      grid.poolOf(handle).resolveTarget(grid.idOf(handle));
  }

  /** Takes note of the target of an entity that has been restored. */
  adopt(pool: Pool, id: number): void {
    const { ref, target, keptTarget } = pool.body(id);
    if (keptTarget !== 0) this.keepers.add(ref);
    if (target !== 0 && pool.role === "npc") this.hunters.add(pool, id);
  }

  private forgetTargets(): void {
    const { hunters: before, npcs } = this;
    this.hunters = this.before;
    this.hunters.count = 0;
    this.before = before;
    for (const ref of this.keepers) {
      const keeper = npcs.byRef(ref);
      if (keeper) before.add(keeper.pool, keeper.id);
    }
    for (let i = 0; i < before.count; i++) npcs.grid.bodyOf(before.list[i]).target = 0;
  }

  private announce(handle: number): void {
    const pool = this.npcs.grid.poolOf(handle);
    const id = this.npcs.grid.idOf(handle);
    // Its search cannot be put off, since a solid entity may come or go meanwhile.
    if (pool.prefersVisible || pool.kind.fieldOfView !== undefined) pool.resolveTarget(id);
    pool.sleep.onTargetChanged(id);
  }

  /** Lists the candidates, and has the hunters near them note where they stand. */
  private gather(): void {
    const { npcs, few } = this;
    const largest = (this.largestTeam = npcs.largestTeam());
    for (const { pool } of this.players.values()) {
      const team = pool.teams.of(0);
      const { ref, x, y, hidden } = pool.body(0);
      if (team !== NEUTRAL && isAlive(pool, 0)) few.add(ref, hidden ? HIDDEN : team, x, y, pool.middle);
    }
    let offTeam = 0;
    for (const pool of npcs.active.pools) {
      const count =
        pool.population.size - pool.teams.counts[largest] - (largest === NEUTRAL ? 0 : pool.teams.counts[NEUTRAL]);
      this.isManyHunted ||= pool.hunts && count > 0;
      offTeam += count;
    }
    if (few.grid.count + offTeam === 0) return;
    if (few.grid.count + offTeam <= MAX_WATCHED) {
      for (const pool of npcs.active.pools) {
        const isOneTeam = largest !== NEUTRAL && pool.teams.counts[largest] === pool.population.size;
        if (pool.hunts && pool.kind.fieldOfView !== undefined && isOneTeam) this.watchers.push(pool);
      }
    }
    // If half of all NPCs are near an enemy, going through them all is quicker than searching. That lists every hunter,
    // near or not, so the last tick's count is ignored now and then.
    const concerned = offTeam + (++this.updates % TICKS_PER_RECOUNT === 0 ? 0 : this.before.count - this.watching);
    if (2 * concerned >= npcs.count) return npcs.forEach(this.note);
    if (offTeam > 0) npcs.forEachOffTeam(largest, this.note);
    this.searchAroundFew();
  }

  private readonly note = (pool: Pool, id: number): void => {
    const team = pool.teams.of(id);
    const isOfMany = team === this.largestTeam;
    const seeks = this.seeks(pool);
    if (team === NEUTRAL || (isOfMany && !seeks && !this.isManyHunted) || !isAlive(pool, id)) return;
    const isPassedOver = isIntangible(pool, id);
    if (isPassedOver && !seeks) return;
    const x = pool.xOf(id);
    const y = pool.yOf(id);
    const body = pool.body(id);
    // Those of the few that are hidden are listed all the same, since hunters and their prey are found around them.
    if (!isOfMany) this.few.add(body.ref, body.hidden || isPassedOver ? HIDDEN : team, x, y, pool.middle);
    else if (this.isManyHunted && !body.hidden && !isPassedOver) this.many.add(body.ref, team, x, y, pool.middle);
    if (!seeks || body.target !== 0) return;
    markUnresolved(body, x, y, team);
    this.hunters.add(pool, id);
  };

  /** Whether its members must be noted to get a target. */
  private seeks(pool: Pool): boolean {
    return pool.hunts && (this.watchers.length === 0 || !this.watchers.includes(pool));
  }

  /** Those of the few that are close together share a search. An NPC may be visited twice. */
  private searchAroundFew(): void {
    const { npcs, players } = this;
    const { xs, ys, count } = this.few.grid;
    let range = 0;
    let rise = 0;
    for (const pools of [npcs.active.pools, players.templates]) {
      for (const pool of pools) {
        if (!this.seeks(pool)) continue;
        range = Math.max(range, pool.kind.range);
        rise = Math.max(rise, this.isManyHunted ? range : Math.min(range, pool.verticalRange));
      }
    }
    if (range === 0) return;
    const points = [];
    for (let i = 0; i < count; i++) points.push({ x: xs[i], y: ys[i] });
    for (const cluster of clustersOf(points)) {
      const { left, top, right, bottom } = cluster;
      npcs.grid.search(left - range, top - rise, right + range, bottom + rise, (pool, id, x, y) => {
        if (!this.isManyHunted && !mayNotice(pool, id, x, y, cluster)) return;
        if (pool.teams.of(id) === this.largestTeam) this.note(pool, id);
      });
    }
  }

  private seekForPlayer(pool: Pool): void {
    const team = pool.teams.of(0);
    const body = pool.body(0);
    const { ref, target, targetX, targetDy, distance, x, y } = body;
    body.target = 0;
    if (team !== NEUTRAL && isAlive(pool, 0)) markUnresolved(body, x, y, team);
    pool.resolveTarget(0);
    // With no target these fields mean nothing, but a change would make its checkpoint differ from its client's.
    if (body.target === 0) Object.assign(body, { targetX, targetDy, distance });
    const isSame = body.target === target && body.targetX === targetX && body.targetDy === targetDy;
    if (!isSame || body.keptTarget !== 0) this.context.report(ref, "affected");
  }

  private findNearest(pool: Pool, id: number, x: number, y: number, team: number): boolean {
    const { search } = this;
    search.start(pool, id, x, y, team);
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
    if (!keeper || !target?.isAlive || !keeper.isAlive || isHiddenFrom(target.pool, target.id, keeper.teamIndex)) {
      if (keeper) keeper.pool.body(keeper.id).keptTarget = 0;
      this.keepers.delete(ref);
      return;
    }
    const { pool, id } = keeper;
    if (pool.body(id).target === 0 && !pool.isPlayer) this.hunters.add(pool, id);
    aimAt(pool, id, target);
  }
}

function hunts(pool: Pool): boolean {
  return pool.hunts;
}

/** False if no point of the box is in both the range and the zone of the hunter at `x`, `y`. */
function mayNotice(pool: Pool, id: number, x: number, y: number, { left, top, right, bottom }: Box): boolean {
  if (!pool.hunts || Math.max(left - x, x - right, top - y, y - bottom) > pool.kind.range) return false;
  const zone = pool.spawnOf(id)?.zone;
  if (!zone) return true;
  if (top > zone.bottom || bottom < zone.top) return false;
  const origin = pool.originOf(id);
  return left - origin <= zone.right && right - origin >= zone.left;
}

function markUnresolved(body: Body, x: number, y: number, team: number): void {
  body.target = UNRESOLVED;
  body.targetX = x;
  body.targetDy = y;
  body.distance = team;
}

/** A list that is never shortened, so that a tick does not allocate. */
class Handles {
  readonly list: number[] = [];
  count = 0;

  add(pool: Pool, id: number): void {
    this.list[this.count++] = handleOf(pool, id);
  }
}
