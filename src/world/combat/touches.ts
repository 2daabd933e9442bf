import type { Groups } from "../entities/groups.js";
import type { Npcs } from "../entities/npcs.js";
import type { Players } from "../entities/players.js";
import type { Pool } from "../entities/pool.js";
import { boxAt, HAIR, padded } from "../spatial/geometry.js";
import { firstContact, movesOfPlayer, sweptBox, type Sweeps } from "./sweeps.js";
import type { Victim } from "./victims.js";

/** Fires `touch` on an NPC when a living player meets it within a tick, and did not overlap it as the last one ended. */
export class Touches {
  /** By the ref of a player, the refs of the NPCs that it overlaps. */
  overlaps = new Map<number, Set<number>>();
  /** By a player's pool, the NPCs that it could meet in this tick. */
  private readonly near = new Map<Pool, Victim[]>();

  constructor(
    private readonly npcs: Npcs,
    private readonly players: Players,
    private readonly groups: Groups,
    private readonly sweeps: Sweeps,
  ) {}

  /** Call before the NPCs move. */
  prepare(): void {
    if (this.near.size > 0) this.near.clear();
    if (!this.npcs.active.pools.some(feelsTouch)) return;
    for (const { pool } of this.players.values())
      this.near.set(pool, this.sweeps.npcsNear(sweptBox(pool, movesOfPlayer(pool)), feelsTouch));
  }

  update(): void {
    const before = this.overlaps;
    if (before.size === 0 && !this.npcs.active.pools.some(feelsTouch)) return;
    this.overlaps = new Map();
    for (const { entity } of this.players.values()) {
      if (!entity.isAlive) continue;
      const { ref: other, x, y } = entity;
      const overlapped = new Set<number>();
      const touch = (pool: Pool, id: number, ref: number) => {
        if (!before.get(other)?.has(ref)) pool.fire(id, "touch", { other });
      };
      this.groups.forEachNpcTouching(boxAt(entity.pool.movement, x, y), (pool, id) => {
        if (!pool.feelsTouch) return;
        const { ref } = pool.body(id);
        overlapped.add(ref);
        touch(pool, id, ref);
      });
      for (const npc of this.near.get(entity.pool) ?? []) {
        if (!overlapped.has(npc.ref) && this.hasMet(entity.pool, npc)) touch(npc.pool, npc.id, npc.ref);
      }
      if (overlapped.size > 0) this.overlaps.set(other, overlapped);
    }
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

function feelsTouch(pool: Pool): boolean {
  return pool.feelsTouch;
}
