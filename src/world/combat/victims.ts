import type { WorldContext } from "../context.js";
import type { HurtEffect, ShotEffect, StrikeEffect } from "../effects/effects.js";
import type { Groups } from "../entities/groups.js";
import type { Pool } from "../entities/pool.js";
import { areEnemies } from "../match/teams.js";
import type { Point } from "../movement/movement.js";
import { boxAt, overlap, padded } from "../spatial/geometry.js";
import type { Box } from "../terrain/map.js";
import { canBeHit, hurt, isAlive } from "./health.js";
import { MOMENTS_PER_TICK, type Rewind } from "./rewind.js";

export type Blow = StrikeEffect | ShotEffect | HurtEffect;
/** Whose past something is judged in, and how far back. */
export type Hindsight = Pick<Blow, "doer" | "lag">;

/** An entity, with its feet where a blow judges them to be. */
export interface Victim extends Point {
  pool: Pool;
  id: number;
  ref: number;
}

/** A player may take this many steps in a tick, and a moment lies between two ticks. */
const MAX_STEPS_UNSEEN = 8;

/** Finds who a strike or a shot can hit, and hits them. */
export class Victims {
  /** How many bodies blows and alerts have reached, friends too, since this was last cleared. */
  reached = 0;

  constructor(
    private readonly context: WorldContext,
    private readonly groups: Groups,
    private readonly rewind: Rewind,
  ) {}

  /** Nobody is hit by its own blow, even if it has changed team since. */
  isOpen({ team, doer }: Blow, { pool, id, ref }: Victim): boolean {
    return areEnemies(team, pool.teams.of(id)) && canBeHit(pool, id) && (ref !== doer || this.context.past.unswept);
  }

  /** Those who overlap a box and are open to a blow, each where its doer saw it. */
  within(blow: Blow, box: Box, tick: number): Victim[] {
    const found: Victim[] = [];
    this.groups.forEachEnemyTouching(blow.team, box, (pool, id, x, y) => {
      this.reached++;
      const victim = { pool, id, ref: pool.body(id).ref, x, y };
      if (this.isOpen(blow, victim) && !this.seenAt(blow, victim.ref, tick)) found.push(victim);
    });
    if (blow.lag === undefined) return found;
    return found.concat(this.seenNear(blow, box, tick).filter((victim) => overlap(box, this.boxOf(victim))));
  }

  /** Where the doer of a rewound blow saw an entity. Undefined for one that is judged in the present, as a wall is. */
  seenAt({ doer, lag }: Hindsight, ref: number, tick: number): Point | undefined {
    if (lag === undefined || this.context.space.blocks.get(ref)) return undefined;
    return this.rewind.positionOf(doer, ref, tick * MOMENTS_PER_TICK - lag);
  }

  /** Those who are open to a rewound blow, and whom its doer saw within a tick's move of a box. */
  seenNear(blow: Blow, box: Box, tick: number): Victim[] {
    return this.allSeenNear(blow, box, tick).filter((victim) => this.isOpen(blow, victim));
  }

  allSeenNear(blow: Hindsight, box: Box, tick: number): Victim[] {
    const { context } = this;
    const { x, y } = context.space.maxStep();
    const pad = this.groups.largestSide + (context.past.unswept ? 96 : MAX_STEPS_UNSEEN * Math.max(x, y));
    const found: Victim[] = [];
    for (const ref of this.rewind.seenIn(blow.doer, padded(box, pad, pad), tick * MOMENTS_PER_TICK - blow.lag!)) {
      const entity = context.byRef(ref);
      const seen = entity && this.seenAt(blow, ref, tick);
      if (seen) found.push({ pool: entity.pool, id: entity.id, ref, x: seen.x, y: seen.y });
    }
    return found;
  }

  /** The wall that a solid one makes counts as its box. */
  boxOf({ pool, ref, x, y }: Victim): Box {
    const { blocks } = this.context.space;
    return (blocks.isEmpty ? undefined : blocks.get(ref)) ?? boxAt(pool.movement, x, y);
  }

  hit({ pool, id, ref }: Victim, { doer, damage, trigger }: Blow, angle: number): void {
    const lost = hurt(pool, id, damage, trigger, doer, angle);
    const striker = this.context.past.silentContact ? undefined : this.context.byRef(doer);
    const fields = { victim: ref, damage: lost, killed: !isAlive(pool, id) };
    if (striker?.pool.fire(striker.id, "landed", fields)) this.context.report(doer, "affected");
  }
}
