import type { Groups } from "../entities/groups.js";
import type { Npcs } from "../entities/npcs.js";
import type { Players } from "../entities/players.js";
import type { Pool } from "../entities/pool.js";
import { boxAt, HAIR, padded } from "../spatial/geometry.js";
import { firstContact, movesOfPlayer, sweptBox, type Sweeps } from "../combat/sweeps.js";
import type { Victim } from "../combat/victims.js";

/**
 * The touches of NPCs whose kinds have no `touches`, which need only a search round each player. `touch` fires when a living
 * player meets one within a tick, and did not overlap it as the last one ended.
 */
export class PlayerTouches {
  /** By the ref of a player, the refs of the NPCs that it overlaps. */
  overlaps = new Map<number, Set<number>>();
  /** By a player's pool, the NPCs that it could meet in this tick. */
  private near = new Map<Pool, Victim[]>();

  constructor(
    private readonly npcs: Npcs,
    private readonly players: Players,
    private readonly groups: Groups,
    private readonly sweeps: Sweeps,
  ) {}

  /** Call before the NPCs move. */
  prepare(): void {
    // Replaced and not cleared, for the reason in `Shots.prepare`.
    if (this.near.size > 0) this.near = new Map();
    if (!this.npcs.active.pools.some(mayFeelPlayers)) return;
    for (const { pool } of this.players.values())
      this.near.set(pool, this.sweeps.npcsNear(sweptBox(pool, movesOfPlayer(pool)), feelsPlayers));
  }

  update(): void {
    const before = this.overlaps;
    if (before.size === 0 && !this.npcs.active.pools.some(mayFeelPlayers)) return;
    this.overlaps = new Map();
    const passed: [npc: number, player: number][] = [];
    for (const { entity } of this.players.values()) {
      if (!entity.isAlive) continue;
      const { ref: other, x, y } = entity;
      const overlapped = new Set<number>();
      const touch = (pool: Pool, id: number, ref: number) => {
        if (!before.get(other)?.has(ref)) pool.fire(id, "touch", { other });
      };
      this.groups.forEachNpcTouching(boxAt(entity.pool.movement, x, y), (pool, id) => {
        if (!feelsPlayers(pool, id)) return;
        const { ref } = pool.body(id);
        overlapped.add(ref);
        touch(pool, id, ref);
      });
      for (const npc of this.near.get(entity.pool) ?? []) {
        if (overlapped.has(npc.ref) || !this.hasMet(entity.pool, npc)) continue;
        touch(npc.pool, npc.id, npc.ref);
        if (!before.get(other)?.has(npc.ref)) passed.push([npc.ref, other]);
      }
      if (overlapped.size > 0) this.overlaps.set(other, overlapped);
    }
    for (const [player, npcs] of before)
      for (const npc of npcs) if (!this.overlaps.get(player)?.has(npc)) this.end(npc, player);
    for (const [npc, player] of passed) this.end(npc, player);
  }

  private end(ref: number, other: number): void {
    const npc = this.npcs.byRef(ref);
    if (npc && feelsPlayers(npc.pool, npc.id) && !npc.pool.context.past.unswept)
      npc.pool.fire(npc.id, "touchEnd", { other });
  }

  private hasMet(player: Pool, npc: Victim): boolean {
    const move = this.sweeps.moveOf(npc);
    if (!move) return false;
    const wall = player.context.space.blocks.get(npc.ref);
    const { left, right, top, bottom } = wall ?? boxAt(npc.pool.movement, move.x, move.y);
    const { halfWidth, height } = player.movement;
    // Where the NPC's feet are, from the player's, while the two overlap.
    const overlapping = {
      left: -halfWidth - (right - move.x),
      right: halfWidth + (move.x - left),
      top: -height - (bottom - move.y),
      bottom: move.y - top,
    };
    // Nothing gets into a wall, so being against it counts.
    const pad = wall ? 0 : -HAIR;
    return firstContact(move, movesOfPlayer(player), padded(overlapping, pad, pad)) <= 1;
  }
}

function mayFeelPlayers({ feelsTouch, kind }: Pool): boolean {
  return feelsTouch && !kind.touches;
}

function feelsPlayers(pool: Pool, id: number): boolean {
  return mayFeelPlayers(pool) && pool.body(id).shooter === 0;
}
