import type { WorldContext } from "./context.js";
import { handleOf } from "./grid.js";
import { isAlive } from "./health.js";
import type { Herd } from "./herd.js";
import type { Npcs } from "./npcs.js";
import type { Players } from "./players.js";
import { areEnemies, NEUTRAL } from "./teams.js";

const FURTHEST = 0x7fff;

function distanceOf(dx: number, dy: number): number {
  return Math.round(Math.sqrt(dx * dx + dy * dy));
}

/** Makes this the entity's target for the rest of the tick. */
export function aimAt(herd: Herd, id: number, ref: number, x: number, y: number): void {
  const [dx, dy] = [x - herd.xOf(id), y - herd.yOf(id)];
  const body = herd.body(id);
  body.target = ref;
  body.targetX = x;
  body.targetDy = dy;
  body.distance = Math.min(FURTHEST, distanceOf(dx, dy));
}

/**
 * Gives each hunter the nearest living enemy in its range and zone, and of two as near the one with the lower ref.
 * Searches start from the few: the players, and the NPCs that are not on the largest team.
 */
export class Targets {
  /** The refs of those that have, or have just given up, a target from `setTarget`. */
  readonly keepers = new Set<number>();
  /** The handles of the NPCs that have a target. */
  private hunters: number[] = [];
  /** The enemy that `offer` offers. */
  private readonly quarry = { ref: 0, team: 0, x: 0, y: 0 };
  /** The furthest that any NPC senses, across and up or down. */
  private range = 0;
  private rise = 0;

  constructor(
    private readonly context: WorldContext,
    private readonly npcs: Npcs,
    private readonly players: Players,
  ) {}

  update(): void {
    const { grid, herds } = this.npcs;
    const before = this.hunters;
    this.hunters = [];
    for (const ref of this.keepers) {
      const keeper = this.npcs.byRef(ref);
      if (keeper) before.push(handleOf(keeper.herd, keeper.id));
    }
    for (const handle of before) grid.bodyOf(handle).target = 0;
    this.range = this.rise = 0;
    for (const herd of herds) {
      if (!herd.hunts) continue;
      this.range = Math.max(this.range, herd.kind.range);
      this.rise = Math.max(this.rise, herd.verticalRange);
    }

    for (const { herd } of this.players.values()) this.offerAround(herd, 0);
    this.npcs.forEachOutsider((herd, id) => {
      this.offerAround(herd, id);
      if (herd.hunts) this.seekNpcs(herd, id);
    });
    for (const { herd } of this.players.values()) if (herd.hunts) this.seekForPlayer(herd);
    for (const ref of this.keepers) this.keep(ref);

    for (const handle of this.hunters) this.announce(handle);
    for (const handle of before) if (grid.bodyOf(handle).target === 0) this.announce(handle);
  }

  /** Takes note of the target of an entity that has been restored. */
  adopt(herd: Herd, id: number): void {
    const { ref, target, keptTarget } = herd.body(id);
    if (keptTarget !== 0) this.keepers.add(ref);
    if (target !== 0 && herd.role === "npc") this.hunters.push(handleOf(herd, id));
  }

  private announce(handle: number): void {
    const { grid } = this.npcs;
    grid.herdOf(handle).sleep.onTargetChanged(grid.idOf(handle));
  }

  /** Returns whether anyone could want it. */
  private choose(herd: Herd, id: number): boolean {
    const { quarry } = this;
    quarry.team = herd.teams.of(id);
    quarry.x = herd.xOf(id);
    quarry.y = herd.yOf(id);
    quarry.ref = herd.body(id).ref;
    return quarry.team !== NEUTRAL && isAlive(herd, id);
  }

  private offerAround(herd: Herd, id: number): void {
    if (this.range === 0 || !this.choose(herd, id)) return;
    const { range, rise } = this;
    const { x, y } = this.quarry;
    this.npcs.grid.search(x - range, y - rise, x + range, y + rise, this.offer);
  }

  private seekNpcs(herd: Herd, id: number): void {
    const [x, y, { range }] = [herd.xOf(id), herd.yOf(id), herd.kind];
    this.npcs.grid.search(x - range, y - range, x + range, y + range, (other, otherId) => {
      if (this.choose(other, otherId)) this.offer(herd, id, x, y);
    });
  }

  private seekForPlayer(herd: Herd): void {
    const body = herd.body(0);
    const { ref, target, targetX, targetDy, x, y } = body;
    body.target = 0;
    this.seekNpcs(herd, 0);
    for (const other of this.players.values()) if (this.choose(other.herd, 0)) this.offer(herd, 0, x, y);
    const isSame = body.target === target && body.targetX === targetX && body.targetDy === targetDy;
    if (!isSame || body.keptTarget !== 0) this.context.report(ref, "affected");
  }

  private keep(ref: number): void {
    const keeper = this.context.byRef(ref);
    const target = keeper && this.context.byRef(keeper.herd.body(keeper.id).keptTarget);
    if (!keeper || !target?.isAlive || !keeper.isAlive) {
      if (keeper) keeper.herd.body(keeper.id).keptTarget = 0;
      this.keepers.delete(ref);
      return;
    }
    const { herd, id } = keeper;
    if (herd.body(id).target === 0 && !herd.isPlayer) this.hunters.push(handleOf(herd, id));
    aimAt(herd, id, target.ref, target.x, target.y);
  }

  private readonly offer = (herd: Herd, id: number, hunterX: number, hunterY: number): void => {
    if (!herd.hunts || !isAlive(herd, id)) return;
    const { ref, team, x, y } = this.quarry;
    const zone = herd.spawnOf(id)?.zone;
    if (zone) {
      const origin = herd.originOf(id);
      if (Math.abs(y - hunterY) > zone.bottom - zone.top) return;
      if (y < zone.top || y > zone.bottom || x < origin + zone.left || x > origin + zone.right) return;
    } else if (Math.abs(y - hunterY) > this.context.edition.verticalRange(herd.kind)) return;
    const distance = distanceOf(x - hunterX, y - hunterY);
    if (distance > herd.kind.range || !areEnemies(team, herd.teams.of(id))) return;

    const body = herd.body(id);
    if (body.target !== 0 && (distance > body.distance || (distance === body.distance && ref > body.target))) return;
    if (body.target === 0 && !herd.isPlayer) this.hunters.push(handleOf(herd, id));
    body.target = ref;
    body.targetX = x;
    body.targetDy = y - hunterY;
    body.distance = distance;
  };
}
