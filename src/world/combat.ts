import { angleOf } from "./angles.js";
import type { WorldContext } from "./context.js";
import type { AlertEffect, ShotEffect, StrikeEffect } from "./effects.js";
import type { Groups } from "./groups.js";
import { type Grid, handleOf } from "./grid.js";
import { canBeHit, hurt, isAlive } from "./health.js";
import type { Herd } from "./herd.js";
import type { Box } from "./map.js";
import { areEnemies } from "./teams.js";
import { travel } from "./travel.js";

interface Victim {
  herd: Herd;
  id: number;
  ref: number;
  x: number;
  y: number;
}

/** Lands strikes, shots and alerts. */
export class Combat {
  /** How many bodies they have reached, friends too, since this was last cleared. */
  reached = 0;

  constructor(
    private readonly context: WorldContext,
    private readonly grid: Grid,
    private readonly groups: Groups,
  ) {}

  strike(strike: StrikeEffect): void {
    // By ref, since the grid's order depends on who has slept.
    for (const victim of this.victims(strike.team, strike).sort((a, b) => a.ref - b.ref)) {
      this.hit(victim, strike, strike.angle ?? angleOf(victim.x - strike.x, victim.y - strike.y));
    }
  }

  alert({ doer, x, y, radius, trigger }: AlertEffect): void {
    this.grid.search(x - radius, y - radius, x + radius, y + radius, (herd, id, npcX, npcY) => {
      this.reached++;
      const near = (npcX - x) * (npcX - x) + (npcY - y) * (npcY - y) <= radius * radius;
      if (!near || herd.body(id).ref === doer || !herd.fire(id, trigger)) return;
      const body = herd.body(id);
      body.callDx = x - body.homeX;
      body.callDy = y - body.homeY;
    });
  }

  /** Returns whether the shot flies on. */
  fly(shot: ShotEffect, tick: number): boolean {
    const { space, tickRate, edition } = this.context;
    const { x, y } = shot;
    const direction = shot.vx < 0 ? -1 : 1;
    const dx = travel(shot.vx, tick - 1, tick, tickRate);
    shot.x = space.trace(shot, dx, 0, [shot.doer]).x;
    shot.ticksLeft--;

    const victims = this.victims(shot.team, {
      left: Math.min(x, shot.x),
      right: Math.max(x, shot.x),
      top: y,
      bottom: y + 1,
    });
    if (victims.length === 0) return shot.x === x + dx && shot.ticksLeft > 0;
    const rank = ({ herd, id, ref }: Victim) => edition.tieRank(ref, handleOf(herd, id));
    const [first] = victims.sort((a, b) => (a.x - b.x) * direction || rank(a) - rank(b));
    this.hit(first, shot, angleOf(shot.vx, 0));
    return false;
  }

  private hit({ herd, id, ref }: Victim, { doer, damage, trigger }: StrikeEffect | ShotEffect, angle: number): void {
    const lost = hurt(herd, id, damage, trigger, doer, angle);
    const striker = this.context.edition.tellsOfContact ? this.context.byRef(doer) : undefined;
    const fields = { victim: ref, damage: lost, killed: !isAlive(herd, id) };
    if (striker?.herd.fire(striker.id, "landed", fields)) this.context.report(doer, "affected");
  }

  private victims(team: number, box: Box): Victim[] {
    const victims: Victim[] = [];
    this.groups.forEachEnemyTouching(team, box, (herd, id, x, y) => {
      this.reached++;
      if (canBeHit(herd, id) && areEnemies(team, herd.teams.of(id)))
        victims.push({ herd, id, ref: herd.body(id).ref, x, y });
    });
    return victims;
  }
}
