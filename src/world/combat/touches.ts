import type { Groups } from "../entities/groups.js";
import type { Npcs } from "../entities/npcs.js";
import type { Players } from "../entities/players.js";

/** Fires `touch` on an NPC when a living player overlaps it, and did not at the end of the last tick. */
export class Touches {
  /** By the ref of a player, the refs of the NPCs that it overlaps. */
  overlaps = new Map<number, Set<number>>();

  constructor(
    private readonly npcs: Npcs,
    private readonly players: Players,
    private readonly groups: Groups,
  ) {}

  update(): void {
    const before = this.overlaps;
    if (before.size === 0 && !this.npcs.pools.some((pool) => pool.feelsTouch)) return;
    this.overlaps = new Map();
    for (const { entity } of this.players.values()) {
      if (!entity.isAlive) continue;
      const { ref: other, x, y } = entity;
      const { halfWidth, height } = entity.pool.movement;
      const touched = new Set<number>();
      this.groups.forEachNpcTouching(
        { left: x - halfWidth, right: x + halfWidth, top: y - height, bottom: y },
        (pool, id) => {
          if (!pool.feelsTouch) return;
          const { ref } = pool.body(id);
          touched.add(ref);
          if (!before.get(other)?.has(ref)) pool.fire(id, "touch", { other });
        },
      );
      if (touched.size > 0) this.overlaps.set(other, touched);
    }
  }
}
