import { angleOf } from "../spatial/angles.js";
import type { WorldContext } from "../context.js";
import type { AlertEffect, ShotEffect, StrikeEffect } from "../effects/effects.js";
import { boxAround, entry, isWithin, overlap } from "../spatial/geometry.js";
import type { Groups } from "../entities/groups.js";
import { type Grid, handleOf } from "../spatial/grid.js";
import { canBeHit, hurt, isAlive } from "./health.js";
import type { Pool } from "../entities/pool.js";
import type { Box } from "../terrain/map.js";
import type { Point } from "../movement/movement.js";
import { MOMENTS_PER_TICK, type Rewind } from "./rewind.js";
import { trace } from "../past/trace.js";
import { areEnemies } from "../match/teams.js";
import { displacement } from "../movement/displacement.js";

interface Victim {
  pool: Pool;
  id: number;
  ref: number;
  x: number;
  y: number;
}

/** Further than a body goes in one tick, at any speed at which it can be aimed at. */
const MAX_STEP = 96;

/** Whether a blow from this team can hurt it. */
function isOpenTo(team: number, pool: Pool, id: number): boolean {
  return areEnemies(team, pool.teams.of(id)) && canBeHit(pool, id);
}

/** Lands strikes, shots and alerts. */
export class Combat {
  /** How many bodies they have reached, friends too, since this was last cleared. */
  reached = 0;

  constructor(
    private readonly context: WorldContext,
    private readonly grid: Grid,
    private readonly groups: Groups,
    private readonly rewind: Rewind,
  ) {}

  strike(strike: StrikeEffect, tick: number): void {
    const { line, radius } = strike;
    const isReached = (victim: Victim) => {
      if (line) return entry(strike, line.dx, line.dy, this.boxOf(victim), line.pad) <= 1;
      return radius === undefined || isWithin(strike, radius, this.boxOf(victim));
    };
    // By ref, since the grid's order depends on who has slept.
    for (const victim of this.victims(strike, strike, tick)
      .filter(isReached)
      .sort((a, b) => a.ref - b.ref)) {
      const y = radius === undefined ? victim.y : victim.y - (victim.pool.kind.height >> 1);
      this.hit(victim, strike, strike.angle ?? angleOf(victim.x - strike.x, y - strike.y));
    }
  }

  alert({ doer, x, y, radius, trigger }: AlertEffect): void {
    this.grid.search(x - radius, y - radius, x + radius, y + radius, (pool, id, npcX, npcY) => {
      this.reached++;
      const near = (npcX - x) * (npcX - x) + (npcY - y) * (npcY - y) <= radius * radius;
      if (!near || pool.body(id).ref === doer || !pool.fire(id, trigger)) return;
      const body = pool.body(id);
      body.callDx = x - body.homeX;
      body.callDy = y - body.homeY;
    });
  }

  /** Returns whether the shot flies on. */
  fly(shot: ShotEffect, tick: number): boolean {
    const { space, tickRate } = this.context;
    const from = { x: shot.x, y: shot.y };
    const { vx, vy = 0 } = shot;
    const wantedX = displacement(vx, tick - 1, tick, tickRate);
    const wantedY = displacement(vy, tick - 1, tick, tickRate);
    const to = trace(space, from, wantedX, wantedY, [shot.doer]);
    shot.x = to.x;
    shot.y = to.y;
    shot.ticksLeft--;

    const dx = to.x - from.x;
    const dy = to.y - from.y;
    const area = boxAround(from, dx, dy, shot.lag === undefined ? 0 : MAX_STEP);
    if (shot.lag === undefined) area.bottom++;
    const victims = this.victims(shot, area, tick);
    const first = victims.length > 0 && this.firstMet(victims, shot, from, tick);
    if (!first) return dx === wantedX && dy === wantedY && shot.ticksLeft > 0;
    this.hit(first, shot, angleOf(vx, vy));
    return false;
  }

  /** The first that a shot has met on its way from `from`. */
  private firstMet(victims: Victim[], shot: ShotEffect, from: Point, tick: number): Victim | undefined {
    const { vx, vy = 0 } = shot;
    const [dx, dy] = [shot.x - from.x, shot.y - from.y];
    // A level shot meets all in its box, and the first is the one whose middle is first.
    const inPresent = (victim: Victim) =>
      vy === 0 ? victim.x * (vx < 0 ? -1 : 1) : entry(from, dx, dy, this.boxOf(victim), 0);
    // Its doer saw both move through the tick, so the shot's way is taken as the victim would see it.
    const asSeen = (victim: Victim) => {
      const step = this.stepOf(victim, shot, tick);
      return entry({ x: from.x + step.x, y: from.y + step.y }, dx - step.x, dy - step.y, this.boxOf(victim), 0);
    };
    const when = shot.lag === undefined ? inPresent : asSeen;
    const rank = ({ pool, id, ref }: Victim) => (this.context.past.orderByType ? handleOf(pool, id) : ref);
    let first: Victim | undefined;
    let earliest = Infinity;
    for (const victim of victims) {
      const time = when(victim);
      if (time > earliest || (time === earliest && (!first || rank(victim) >= rank(first)))) continue;
      first = victim;
      earliest = time;
    }
    return first;
  }

  private hit({ pool, id, ref }: Victim, { doer, damage, trigger }: StrikeEffect | ShotEffect, angle: number): void {
    const lost = hurt(pool, id, damage, trigger, doer, angle);
    const striker = this.context.past.silentContact ? undefined : this.context.byRef(doer);
    const fields = { victim: ref, damage: lost, killed: !isAlive(pool, id) };
    if (striker?.pool.fire(striker.id, "landed", fields)) this.context.report(doer, "affected");
  }

  /** The enemies that can be hit and that overlap a box, each where the blow's doer saw it. */
  private victims({ doer, team, lag }: StrikeEffect | ShotEffect, box: Box, tick: number): Victim[] {
    const found: Victim[] = [];
    this.groups.forEachEnemyTouching(team, box, (pool, id, x, y) =>
      found.push({ pool, id, ref: pool.body(id).ref, x, y }),
    );
    this.reached += found.length;
    const victims = found.length === 0 ? found : found.filter(({ pool, id }) => isOpenTo(team, pool, id));
    return lag === undefined ? victims : this.rewound(victims, doer, team, box, tick * MOMENTS_PER_TICK - lag);
  }

  /** Only positions are rewound. One that the player had not seen there is judged in the present, and so is a wall. */
  private rewound(present: Victim[], player: number, team: number, box: Box, moment: number): Victim[] {
    const { rewind, context } = this;
    const pastOf = (ref: number) =>
      context.space.blocks.get(ref) ? undefined : rewind.positionOf(player, ref, moment);
    const victims = present.filter(({ ref }) => !pastOf(ref));
    const pad = this.groups.largestSide + MAX_STEP;
    const near = { left: box.left - pad, right: box.right + pad, top: box.top - pad, bottom: box.bottom + pad };
    for (const ref of rewind.seenIn(player, near, moment)) {
      const entity = context.byRef(ref);
      const past = entity && isOpenTo(team, entity.pool, entity.id) && pastOf(ref);
      const victim = past && { pool: entity.pool, id: entity.id, ref, x: past.x, y: past.y };
      if (victim && overlap(box, this.boxOf(victim))) victims.push(victim);
    }
    return victims;
  }

  /** How far a rewound victim had come in the tick before. It is nothing for one that is judged in the present. */
  private stepOf({ ref, x, y }: Victim, { doer, lag }: ShotEffect, tick: number): Point {
    const isWall = this.context.space.blocks.get(ref) !== undefined;
    const moment = tick * MOMENTS_PER_TICK - lag!;
    const [before, after] = [moment - MOMENTS_PER_TICK, moment].map((at) => this.rewind.positionOf(doer, ref, at));
    return before && after && !isWall ? { x: x - before.x, y: y - before.y } : { x: 0, y: 0 };
  }

  private boxOf({ pool, ref, x, y }: Victim): Box {
    const { halfWidth, height } = pool.movement;
    return (
      this.context.space.blocks.get(ref) ?? { left: x - halfWidth, right: x + halfWidth, top: y - height, bottom: y }
    );
  }
}
