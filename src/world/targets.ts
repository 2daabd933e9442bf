import type { Edition } from "./editions.js";
import { handleOf } from "./grid.js";
import { isAlive } from "./health.js";
import type { Herd } from "./herd.js";
import type { Npcs } from "./npcs.js";
import type { Player } from "./player.js";

/** Gives each NPC the nearest living player in its range and zone. The search starts from the players, who are few. */
export class Targets {
  /** The handles of those that have a target. */
  private hunters: number[] = [];
  /** The player that `offer` offers. */
  private ref = 0;
  private x = 0;
  private y = 0;

  constructor(
    private readonly npcs: Npcs,
    private readonly edition: Edition,
  ) {}

  update(players: Iterable<Player>): void {
    const { grid, herds } = this.npcs;
    const before = this.hunters;
    this.hunters = [];
    for (const handle of before) grid.bodyOf(handle).target = 0;
    // The furthest that any NPC senses, across and up or down.
    let range = 0;
    let rise = 0;
    for (const herd of herds) {
      if (herd.senses.withTarget.length === 0) continue;
      range = Math.max(range, herd.kind.range);
      rise = Math.max(rise, herd.verticalRange);
    }
    for (const { herd } of players) {
      if (!isAlive(herd, 0)) continue;
      const { ref, x, y } = herd.body(0);
      this.ref = ref;
      this.x = x;
      this.y = y;
      grid.search(x - range, y - rise, x + range, y + rise, this.offer);
    }
    for (const handle of this.hunters) this.announce(handle);
    for (const handle of before) if (grid.bodyOf(handle).target === 0) this.announce(handle);
  }

  private announce(handle: number): void {
    const { grid } = this.npcs;
    grid.herdOf(handle).sleep.onTargetChanged(grid.idOf(handle));
  }

  private readonly offer = (herd: Herd, id: number, npcX: number, npcY: number): void => {
    if (herd.senses.withTarget.length === 0 || !isAlive(herd, id)) return;
    const { x, y } = this;
    const zone = herd.spawnOf(id)?.zone;
    if (zone) {
      const origin = herd.originOf(id);
      if (Math.abs(y - npcY) > zone.bottom - zone.top) return;
      if (y < zone.top || y > zone.bottom || x < origin + zone.left || x > origin + zone.right) return;
    } else if (Math.abs(y - npcY) > this.edition.verticalRange(herd.kind)) return;
    const distance = Math.round(Math.sqrt((x - npcX) * (x - npcX) + (y - npcY) * (y - npcY)));
    if (distance > herd.kind.range) return;

    const body = herd.body(id);
    if (body.target === 0) this.hunters.push(handleOf(herd, id));
    else if (distance >= body.distance) return;
    body.target = this.ref;
    body.targetX = x;
    body.targetDy = y - npcY;
    body.distance = distance;
  };
}
