import type { WorldContext } from "../context.js";
import { Neighbor } from "../behaviour/neighbor.js";
import type { Body } from "./body.js";
import type { Pool } from "./pool.js";
import type { Box } from "../terrain/map.js";
import type { Visit } from "../spatial/grid.js";
import type { Npcs } from "./npcs.js";
import type { Players } from "./players.js";
import type { GameData } from "../rules.js";
import { areEnemies, hasEnemy } from "../match/teams.js";

const MAX_FOR_INSERTION = 24;

export type Members = [pool: Pool, ids: number[]][];

/** Finds players and NPCs alike: by group, which is a kind, the kinds of a table, a team or `players`, and by where they are. */
export class Groups {
  /** How far a body, or the wall that it makes, can reach from its feet. */
  private readonly reachX: number;
  private readonly reachY: number;
  /** As of `prepareForBlows`. */
  private readonly playersByTeam: Int32Array;
  /** Where the players are. It is made when a blow first needs it, since none moves while effects land. */
  private lineUp: { x: number; y: number; pool: Pool }[] | undefined;

  constructor(
    private readonly context: WorldContext,
    private readonly npcs: Npcs,
    private readonly players: Players,
    private readonly data: GameData,
  ) {
    this.reachX = Math.max(...data.kinds.map(({ width }) => width));
    this.reachY = Math.max(...data.kinds.map(({ height }) => height));
    this.playersByTeam = new Int32Array(context.teams.length);
  }

  get largestSide(): number {
    return Math.max(this.reachX, this.reachY);
  }

  /** Call before effects land, since players may have joined, moved or changed teams. */
  prepareForBlows(): void {
    this.playersByTeam.fill(0);
    for (const { pool } of this.players.values()) this.playersByTeam[pool.teams.of(0)]++;
    this.lineUp = undefined;
  }

  /** It takes as long with a million NPCs as with ten. */
  count(group: string, state?: string): number {
    const team = this.context.teams.indexOf(group);
    let count = 0;
    for (const pool of this.pools()) {
      if (team < 0 && !isOf(pool, group)) continue;
      const counts = state === undefined ? pool.teams.counts : pool.teams.countsIn(state);
      if (!counts) continue;
      if (team >= 0) count += counts[team];
      else for (const members of counts) count += members;
    }
    return count;
  }

  members(group: string): Members {
    const team = this.context.teams.indexOf(group);
    const members: Members = [];
    for (const pool of this.pools()) {
      if (team < 0 ? !isOf(pool, group) : pool.teams.counts[team] === 0) continue;
      const ids = team < 0 || team === pool.teams.usual ? pool.ids() : pool.teams.strays;
      members.push([pool, [...ids].filter((id) => team < 0 || pool.teams.of(id) === team)]);
    }
    return members;
  }

  /** Of two as near, the lower ref comes first. */
  near({ ref, x, y }: Body, ownTeam: number, radius: number, group: string | undefined): Neighbor[] {
    const found: Neighbor[] = [];
    const relation = group === undefined || this.context.groups.has(group) ? undefined : group;
    const team = relation === "allies" ? ownTeam : this.context.teams.indexOf(group!);
    const squaredTo = (toX: number, toY: number) => (toX - x) * (toX - x) + (toY - y) * (toY - y);
    const consider: Visit = (pool, id, otherX, otherY) => {
      if (!(squaredTo(otherX, otherY) <= radius * radius) || pool.body(id).ref === ref) return;
      const isEnemy = relation === "enemies" && areEnemies(pool.teams.of(id), ownTeam);
      if (group === undefined || isEnemy || pool.teams.of(id) === team || isOf(pool, group))
        found.push(new Neighbor(pool, id, otherX, otherY));
    };
    if (this.players.size > 0)
      for (const { pool } of this.players.values()) consider(pool, 0, pool.xOf(0), pool.yOf(0));
    if (group !== "players") this.npcs.grid.search(x - radius, y - radius, x + radius, y + radius, consider);
    const order = (a: Neighbor, b: Neighbor) => squaredTo(a.x, a.y) - squaredTo(b.x, b.y) || a.ref - b.ref;
    return found.length > MAX_FOR_INSERTION ? found.sort(order) : sortByInsertion(found, order);
  }

  /** Visits the NPCs whose boxes overlap this one. The wall that a solid one makes counts as its box. */
  forEachNpcTouching(box: Box, visit: Visit): void {
    const { blocks } = this.context.space;
    const padX = this.reachX + (blocks.isEmpty ? 0 : this.data.map.tileWidth);
    const padY = blocks.isEmpty ? 0 : this.data.map.tileHeight;
    const { left, right, top, bottom } = box;
    this.npcs.grid.search(left - padX, top - padY, right + padX, bottom + this.reachY + padY, (pool, id, x, y) => {
      if (this.touches(box, pool, id, x, y)) visit(pool, id, x, y);
    });
  }

  hasEnemyNpc(team: number): boolean {
    for (const { teams } of this.npcs.active.pools) if (hasEnemy(team, teams.counts)) return true;
    return false;
  }

  /** As of `prepareForBlows`. */
  hasEnemyPlayer(team: number): boolean {
    return hasEnemy(team, this.playersByTeam);
  }

  /** The same as `forEachNpcTouching` for players too. It skips the players or the NPCs if none of them is an enemy, but may visit friends. */
  forEachEnemyTouching(team: number, box: Box, visit: Visit): void {
    if (this.hasEnemyNpc(team)) this.forEachNpcTouching(box, visit);
    if (!this.hasEnemyPlayer(team)) return;
    this.lineUp ??= this.lineUpPlayers();
    // A solid player's wall stays behind until its own effect has landed, so it could be anywhere.
    const pad = this.context.space.blocks.isEmpty ? this.reachX : Infinity;
    for (const { pool, x, y } of this.lineUp) {
      if (x >= box.left - pad && x <= box.right + pad && this.touches(box, pool, 0, x, y)) visit(pool, 0, x, y);
    }
  }

  private lineUpPlayers() {
    const players = [];
    for (const { pool } of this.players.values()) players.push({ x: pool.body(0).x, y: pool.body(0).y, pool });
    return players;
  }

  private touches(box: Box, pool: Pool, id: number, x: number, y: number): boolean {
    const { blocks } = this.context.space;
    const wall = blocks.isEmpty ? undefined : blocks.get(pool.body(id).ref);
    // Nothing gets into a wall, so being against it counts.
    if (wall)
      return wall.right >= box.left && wall.left <= box.right && wall.bottom >= box.top && wall.top <= box.bottom;
    const { halfWidth, height } = pool.movement;
    return x + halfWidth > box.left && x - halfWidth < box.right && y > box.top && y - height < box.bottom;
  }

  private pools(): Pool[] {
    const pools: Pool[] = [];
    for (const { pool } of this.players.values()) pools.push(pool);
    for (const pool of this.npcs.active.pools) pools.push(pool);
    return pools;
  }
}

/** The built-in sort takes longer to start than this takes for a few. */
function sortByInsertion<T>(items: T[], order: (a: T, b: T) => number): T[] {
  for (let i = 1; i < items.length; i++) {
    const item = items[i];
    let at = i;
    for (; at > 0 && order(items[at - 1], item) > 0; at--) items[at] = items[at - 1];
    items[at] = item;
  }
  return items;
}

export function isOf(pool: Pool, group: string): boolean {
  return pool.kind.name === group || pool.kind.group === group || (group === "players" && pool.isPlayer);
}
