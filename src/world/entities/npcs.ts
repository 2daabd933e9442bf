import { isNumeric, mix, quote } from "../../fsm/internal.js";
import { ActivePools } from "./active-pools.js";
import { NO_SPAWN, NONE } from "./body.js";
import type { WorldContext } from "../context.js";
import type { SpawnEffect } from "../effects/effects.js";
import { Entity } from "./entity.js";
import { npcName } from "./npc-name.js";
import { Grid, handleOf } from "../spatial/grid.js";
import { Pool, type SpatialIndex } from "./pool.js";
import { clearPoint } from "./clear-point.js";
import { placeAt, type Placement, scatter } from "./placement.js";
import type { Refs } from "./refs.js";
import { kindsOf, type Rules } from "../rules.js";
import { addEntity, refusalOf } from "./spawning.js";
import type { Point } from "../movement/movement.js";
import { NEUTRAL } from "../match/teams.js";

export const MAX_NPCS = 4_000_000;
/** The sky is empty, so what is spawned higher than this lands in the same place. */
const HIGHEST_SPAWN = -65536;

/** All the NPCs of a world, and the ways to find them: by name, by ref and by place. */
export class Npcs implements SpatialIndex {
  /** One for each kind. What runs in every tick goes through `active` instead. */
  readonly pools: Pool[];
  readonly active = new ActivePools();
  readonly grid: Grid;
  /** How often `spawnAround` has been called, which sets each call's draws apart. */
  batches = 0;
  /** The refs of those that came from each named object of the map. */
  readonly named = new Map<string, Set<number>>();
  private readonly byKind: Map<string, Pool>;

  constructor(
    private readonly context: WorldContext,
    private readonly refs: Refs,
    { data, machines }: Rules,
    private readonly seed: number,
  ) {
    this.grid = new Grid(context.space, this.active);
    this.pools = kindsOf(data, "npc").map(([kindIndex, kind]) => {
      const machine = machines[kindIndex];
      return new Pool(context, { kind, kindIndex, role: "npc", machine, seed: mix(seed, kindIndex), index: this });
    });
    for (const pool of this.pools) this.grid.pools[pool.kindIndex] = pool;
    this.active.pools = this.pools;
    this.byKind = new Map(this.pools.map((pool) => [pool.kind.name, pool]));
  }

  get count(): number {
    return this.active.pools.reduce((sum, pool) => sum + pool.population.size, 0);
  }

  /** Adds the map's NPCs, or `wanted` in the same mix. Before each, it yields how many there are and will be. */
  *populate(wanted: number | undefined): Generator<[added: number, count: number]> {
    const { spawns, space } = this.context;
    const posts = spawns.flatMap((spawn, index) => {
      const pool = this.poolNamed(spawn.kind);
      return pool ? [{ pool, spawn, index }] : [];
    });
    if (posts.length === 0) return;
    const count = wanted ?? posts.length;
    const shares = new Map<Pool, number>();
    for (const { pool } of posts) shares.set(pool, (shares.get(pool) ?? 0) + Math.ceil(count / posts.length));
    for (const [pool, share] of shares) pool.reserve(share);
    const isCrowded = count > posts.length || space.copies > 1;
    for (let n = 0; n < count; n++) {
      yield [n, count];
      const { pool, spawn, index } = posts[n % posts.length];
      const origin = Math.floor((n * space.copies) / count) * space.mapWidth;
      this.add(pool, isCrowded ? scatter(pool, spawn, index, origin, mix(~this.seed, n)) : placeAt(spawn, index, 0));
    }
  }

  spawnAround(kind: string, count: number, x: number, y: number): string[] {
    const { space, spawns, past } = this.context;
    const pool = this.poolNamed(kind);
    if (!pool) throw new Error(`There is no kind of NPC ${quote(kind)}.`);
    const isInside = x >= 0 && x < space.width && y <= pool.movement.pitY;
    if (![count, x, y].every(Number.isInteger) || !isInside) {
      throw new RangeError("Give a whole count, and whole pixels inside the world.");
    }
    if (this.count + count > MAX_NPCS) throw new RangeError(`A room holds at most ${MAX_NPCS} NPCs.`);
    const wanted = { x, y: Math.max(y, HIGHEST_SPAWN) };
    const point = past.scatteredSpawn ? wanted : clearPoint(this.context, pool.movement, wanted);
    if (!point) throw new RangeError(`There is no room for a ${kind} at ${x}, ${y}, which is deep inside a wall.`);
    const spawn = { kind, x: point.x % space.mapWidth, y: point.y };
    const origin = point.x - spawn.x;
    const batchSeed = mix(this.seed, spawns.length + this.batches++);
    const isExact = count === 1 && !past.scatteredSpawn;
    return Array.from({ length: Math.max(0, count) }, (_, n) => {
      const id = npcName(kind, pool.driver.nextId());
      this.add(
        pool,
        isExact ? placeAt(spawn, NO_SPAWN, origin) : scatter(pool, spawn, NO_SPAWN, origin, mix(batchSeed, n)),
      );
      return id;
    });
  }

  /** Returns why nothing was added, if so. */
  spawnBy({ doer, kind, count, x, y, facing, params, origin, launch }: SpawnEffect): string | undefined {
    const pool = this.poolNamed(kind);
    if (!pool) return "there is no such kind of NPC";
    for (const [name, value] of Object.entries(params ?? {})) {
      const param = pool.population.machine.model.params.get(name);
      const refusal = param && !isNumeric(param.type) ? refusalOf(param, value) : undefined;
      if (refusal) return refusal;
    }
    const point = launch ? this.muzzle(pool, x, y) : clearPoint(this.context, pool.movement, { x, y }, origin);
    if (!point) return `walls leave no room for it at ${x}, ${y}`;
    const team = launch?.team;
    for (let n = 0; n < count; n++)
      this.add(pool, {
        spawn: NO_SPAWN,
        x: point.x,
        y: point.y,
        facing,
        waypoint: 0,
        spawner: doer,
        team,
        launch,
        params,
      });
    return undefined;
  }

  removeAll(): void {
    for (const pool of this.active.pools) for (const id of pool.ids()) pool.population.despawn(id);
  }

  /** The team with the most NPCs, leaving out the neutral. */
  largestTeam(): number {
    let largest = NEUTRAL;
    for (let team = 0, max = 0; team < this.context.teams.length; team++) {
      let size = 0;
      for (const { teams } of this.active.pools) size += teams.counts[team];
      if (team === NEUTRAL || size <= max) continue;
      largest = team;
      max = size;
    }
    return largest;
  }

  forEach(visit: (pool: Pool, id: number) => void): void {
    for (const pool of this.active.pools) {
      for (let id = 0, { end } = pool.driver; id < end; id++) if (pool.population.has(id)) visit(pool, id);
    }
  }

  /** Visits those that are neither on this team nor neutral. It does not pass through a kind that is of either. */
  forEachOffTeam(team: number, visit: (pool: Pool, id: number) => void): void {
    const isOff = (other: number) => other !== team && other !== NEUTRAL;
    for (const pool of this.active.pools) {
      const { teams, population } = pool;
      if (!isOff(teams.usual)) for (const id of teams.strays) if (isOff(teams.of(id))) visit(pool, id);
      const end = isOff(teams.usual) ? pool.driver.end : 0;
      for (let id = 0; id < end; id++) if (population.has(id) && isOff(teams.of(id))) visit(pool, id);
    }
  }

  poolNamed(kind: string): Pool | undefined {
    return this.byKind.get(kind);
  }

  byName(name: string): Entity | undefined {
    const [, kind, id] = /^(.*)-(\d+)$/.exec(name) ?? [];
    const pool = this.poolNamed(kind);
    return pool?.population.has(Number(id)) ? new Entity(pool, Number(id)) : undefined;
  }

  byRef(ref: number): Entity | undefined {
    const handle = this.refs.handles.get(ref);
    return handle === NONE ? undefined : new Entity(this.grid.poolOf(handle), this.grid.idOf(handle));
  }

  update(pool: Pool, id: number): number {
    return this.grid.file(pool, id);
  }

  onTick(): void {
    this.grid.onMove();
  }

  /** Unlinks an NPC from everything that holds its handle, before another can take its id. */
  remove(pool: Pool, id: number): void {
    this.grid.remove(pool, id);
    const { ref } = pool.body(id);
    this.refs.handles.delete(ref);
    const name = pool.spawnOf(id)?.name;
    if (name) this.named.get(name)!.delete(ref);
    pool.report(id, "removed");
  }

  /** Links an NPC that has been restored. */
  adopt(pool: Pool, id: number): void {
    const { ref, spawn } = pool.body(id);
    this.link(ref, handleOf(pool, id), spawn);
    this.grid.file(pool, id);
  }

  /** The feet of a projectile whose middle is at a point, or as near as it fits on that side of every wall. */
  private muzzle({ movement, middle }: Pool, x: number, y: number): Point | undefined {
    const feet = { x, y: y + middle };
    if (movement.collider?.isClearBetween(x, feet.y, x, feet.y)) return feet;
    return clearPoint(this.context, movement, feet, { x, y: middle === 0 ? y : y + 1 });
  }

  private add(pool: Pool, placement: Placement): void {
    const ref = this.refs.next();
    this.active.activate(pool);
    this.link(ref, handleOf(pool, pool.driver.nextId()), placement.spawn);
    addEntity(pool, ref, placement);
  }

  private link(ref: number, handle: number, spawn: number): void {
    this.refs.handles.set(ref, handle);
    const name = spawn === NO_SPAWN ? undefined : this.context.spawns[spawn].name;
    if (name) this.named.set(name, (this.named.get(name) ?? new Set()).add(ref));
    this.context.report(ref, "added");
  }
}
