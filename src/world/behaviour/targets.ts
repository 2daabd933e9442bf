import { type Cluster, clustersOf, firstFrom } from "../spatial/clusters.js";
import type { WorldContext } from "../context.js";
import { holds } from "../spatial/geometry.js";
import { handleOf } from "../spatial/grid.js";
import { isAlive } from "../combat/health.js";
import type { Pool } from "../entities/pool.js";
import type { Npcs } from "../entities/npcs.js";
import type { Players } from "../entities/players.js";
import { areEnemies, NEUTRAL } from "../match/teams.js";

const MAX_DISTANCE = 0x7fff;

/** One that hunters may want. */
interface Candidate {
  ref: number;
  team: number;
  x: number;
  y: number;
}

/** Undefined if nobody could want it. */
function candidateOf(pool: Pool, id: number): Candidate | undefined {
  const team = pool.teams.of(id);
  if (team === NEUTRAL || !isAlive(pool, id)) return undefined;
  return { ref: pool.body(id).ref, team, x: pool.xOf(id), y: pool.yOf(id) };
}

function distanceOf(dx: number, dy: number): number {
  return Math.round(Math.sqrt(dx * dx + dy * dy));
}

/** Makes this the entity's target for the rest of the tick. */
export function aimAt(pool: Pool, id: number, ref: number, x: number, y: number): void {
  const [dx, dy] = [x - pool.xOf(id), y - pool.yOf(id)];
  const body = pool.body(id);
  body.target = ref;
  body.targetX = x;
  body.targetDy = dy;
  body.distance = Math.min(MAX_DISTANCE, distanceOf(dx, dy));
}

/**
 * Gives each hunter the nearest living enemy in its range and zone, and of two as near the one with the lower ref.
 * Searches start from the few: the players, and the NPCs that are not on the largest team. Those of them that
 * are close together share a search, so a hunter in a crowd is looked at once, and weighs only the nearest.
 */
export class Targets {
  /** The refs of those that have, or have just given up, a target from `setTarget`. */
  readonly keepers = new Set<number>();
  /** The handles of the NPCs that have a target. */
  private hunters: number[] = [];
  /** The enemies that `offer` offers, in order of `x`. */
  private offered: Candidate[] = [];

  constructor(
    private readonly context: WorldContext,
    private readonly npcs: Npcs,
    private readonly players: Players,
  ) {}

  update(): void {
    const { grid } = this.npcs;
    const before = this.hunters;
    this.hunters = [];
    for (const ref of this.keepers) {
      const keeper = this.npcs.byRef(ref);
      if (keeper) before.push(handleOf(keeper.pool, keeper.id));
    }
    for (const handle of before) grid.bodyOf(handle).target = 0;

    const candidates: Candidate[] = [];
    const add = (pool: Pool, id: number) => {
      const candidate = candidateOf(pool, id);
      if (candidate) candidates.push(candidate);
    };
    for (const { pool } of this.players.values()) add(pool, 0);
    this.npcs.forEachOffLargestTeam((pool, id) => {
      add(pool, id);
      if (pool.hunts) this.seekNpcs(pool, id);
    });
    const clusters = clustersOf(candidates);
    this.offerAround(clusters);
    for (const { pool } of this.players.values()) if (pool.hunts) this.seekForPlayer(pool, clusters);
    for (const ref of this.keepers) this.keep(ref);

    for (const handle of this.hunters) this.announce(handle);
    for (const handle of before) if (grid.bodyOf(handle).target === 0) this.announce(handle);
  }

  /** Takes note of the target of an entity that has been restored. */
  adopt(pool: Pool, id: number): void {
    const { ref, target, keptTarget } = pool.body(id);
    if (keptTarget !== 0) this.keepers.add(ref);
    if (target !== 0 && pool.role === "npc") this.hunters.push(handleOf(pool, id));
  }

  private announce(handle: number): void {
    const { grid } = this.npcs;
    grid.poolOf(handle).sleep.onTargetChanged(grid.idOf(handle));
  }

  private offerAround(clusters: Cluster<Candidate>[]): void {
    // The furthest that any NPC senses, across and up or down.
    let range = 0;
    let rise = 0;
    for (const pool of this.npcs.pools) {
      if (!pool.hunts) continue;
      range = Math.max(range, pool.kind.range);
      rise = Math.max(rise, pool.verticalRange);
    }
    if (range === 0) return;
    for (const { left, top, right, bottom, members } of clusters) {
      this.offered = members;
      this.npcs.grid.search(left - range, top - rise, right + range, bottom + rise, this.offer);
    }
  }

  private seekNpcs(pool: Pool, id: number): void {
    const [x, y, { range }] = [pool.xOf(id), pool.yOf(id), pool.kind];
    const team = pool.teams.of(id);
    this.npcs.grid.search(x - range, y - range, x + range, y + range, (other, otherId) => {
      const candidate = areEnemies(team, other.teams.of(otherId)) && candidateOf(other, otherId);
      if (!candidate) return;
      this.offered = [candidate];
      this.offer(pool, id, x, y);
    });
  }

  private seekForPlayer(pool: Pool, clusters: Cluster<Candidate>[]): void {
    const body = pool.body(0);
    const { ref, target, targetX, targetDy, x, y } = body;
    const { range } = pool.kind;
    body.target = 0;
    this.seekNpcs(pool, 0);
    for (const { left, right, members } of clusters) {
      if (left - x > range || x - right > range) continue;
      this.offered = members;
      this.offer(pool, 0, x, y);
    }
    const isSame = body.target === target && body.targetX === targetX && body.targetDy === targetDy;
    if (!isSame || body.keptTarget !== 0) this.context.report(ref, "affected");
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
    aimAt(pool, id, target.ref, target.x, target.y);
  }

  private readonly offer = (pool: Pool, id: number, x: number, y: number): void => {
    if (!pool.hunts) return;
    const { offered } = this;
    const zone = pool.spawnOf(id)?.zone;
    const rise = pool.verticalRangeOf(id);
    // Most that are offered anything are too far from it, so these are read only when needed.
    let origin: number | undefined;
    let team: number | undefined;
    let best: Candidate | undefined;
    let nearest = pool.kind.range;

    // Outwards on each side, until the way across is by itself further than the best.
    const first = firstFrom(offered, x);
    for (let step = -1; step <= 1; step += 2) {
      for (let i = step < 0 ? first - 1 : first; i >= 0 && i < offered.length; i += step) {
        const candidate = offered[i];
        if (Math.abs(candidate.x - x) > nearest) break;
        if (Math.abs(candidate.y - y) > rise) continue;
        if (zone && !holds(zone, candidate.x - (origin ??= pool.originOf(id)), candidate.y)) continue;
        if (!areEnemies((team ??= pool.teams.of(id)), candidate.team)) continue;
        const distance = distanceOf(candidate.x - x, candidate.y - y);
        if (distance > nearest || (distance === nearest && best && candidate.ref > best.ref)) continue;
        best = candidate;
        nearest = distance;
      }
    }
    if (!best || !isAlive(pool, id)) return;
    const body = pool.body(id);
    const { target } = body;
    if (target !== 0 && (nearest > body.distance || (nearest === body.distance && best.ref > target))) return;
    if (target === 0 && !pool.isPlayer) this.hunters.push(handleOf(pool, id));
    body.target = best.ref;
    body.targetX = best.x;
    body.targetDy = best.y - y;
    body.distance = nearest;
  };
}
