import { isAlive } from "../combat/health.js";
import type { Hindsight, Victims } from "../combat/victims.js";
import type { WorldContext } from "../context.js";
import type { Pool } from "../entities/pool.js";
import { hasPassed, meeting, overlapAtEnd, Passage } from "./passage.js";
import { Outcome, type Scene, type Visitor } from "./scene.js";
import type { Wishes } from "./wishes.js";

export interface Meeting {
  other: number;
  /** The share of the tick. */
  time: number;
  /** Whether the contact outlasts the tick. */
  lasts: boolean;
}

const NOBODY: ReadonlySet<number> = new Set();

/** Finds whom one feeler has newly met in this tick, and whom it has left. For a projectile, only the first met count. */
export class Meetings implements Visitor {
  /** In the order met, and of two met together the lower ref first. */
  readonly met: Meeting[] = [];
  /** Whether it may have met more than there was room for. */
  isFull = false;
  private feeler!: Passage;
  private wishes!: Wishes;
  private held = NOBODY;
  private room = 0;
  private hindsight: Hindsight | undefined = undefined;
  private tick = 0;
  private readonly other = new Passage();

  constructor(
    private readonly context: WorldContext,
    private readonly victims: Victims,
  ) {}

  /** `held` are the refs of those that it was in contact with. */
  begin(feeler: Passage, wishes: Wishes, held: ReadonlySet<number> | undefined, tick: number): void {
    const lag = feeler.shooter && feeler.pool.body(feeler.id).lag;
    this.feeler = feeler;
    this.wishes = wishes;
    this.held = held ?? NOBODY;
    this.hindsight = lag ? { doer: feeler.shooter, lag } : undefined;
    this.tick = tick;
  }

  /**
   * A projectile is stopped at the edge of one that it meets, which goes on through the rest of its own step. So that contact
   * lasts until it has passed, or it would meet the same one again.
   */
  hasLeft(ref: number): boolean {
    const { feeler } = this;
    const entity = this.context.byRef(ref);
    if (!entity?.isAlive) return true;
    const other = this.other.read(entity.pool, entity.id);
    if (!this.wants(other.pool, other.team, other.shooter !== 0)) return true;
    this.rewind(other);
    return feeler.shooter === 0 ? !overlapAtEnd(feeler, other) : hasPassed(feeler, other);
  }

  /** Fills `met` with at most `room`. */
  find(scene: Scene, room: number): void {
    const { met, feeler, hindsight } = this;
    if (met.length > 0) met.length = 0;
    this.room = room;
    this.isFull = room <= 0;
    if (this.isFull) return;
    scene.search(feeler, this);
    if (hindsight) this.findSeen(hindsight);
    if (met.length > 1) met.sort((a, b) => a.time - b.time || a.other - b.other);
  }

  wants(pool: Pool, team: number, isProjectile: boolean): boolean {
    return this.wishes.wants(this.feeler.team, pool, team, isProjectile);
  }

  visit(other: Passage): Outcome {
    const isRewound = this.hindsight && this.victims.seenAt(this.hindsight, other.ref, this.tick);
    return isRewound ? Outcome.Missed : this.offer(other);
  }

  private findSeen(hindsight: Hindsight): void {
    const { feeler, other } = this;
    // By ref, since their order depends on who has slept.
    for (const { pool, id } of this.victims.allSeenNear(hindsight, feeler, this.tick).sort((a, b) => a.ref - b.ref)) {
      other.read(pool, id);
      if (!isAlive(pool, id) || !this.wants(pool, other.team, other.shooter !== 0)) continue;
      this.rewind(other);
      this.offer(other);
    }
  }

  private rewind(other: Passage): void {
    const { hindsight, victims, tick } = this;
    const to = hindsight && victims.seenAt(hindsight, other.ref, tick);
    if (!to) return;
    const from = victims.seenAt(hindsight, other.ref, tick - 1) ?? to;
    other.rewind(from.x, from.y, to.x - from.x, to.y - from.y);
  }

  private offer(other: Passage): Outcome {
    const { feeler, met } = this;
    const { ref } = other;
    if (ref === feeler.ref || this.held.has(ref)) return Outcome.Met;
    const time = meeting(feeler, other);
    if (time > 1) return Outcome.Missed;
    const isProjectile = feeler.shooter !== 0;
    if (isProjectile) {
      if (ref === feeler.shooter || other.isImmune || (met.length > 0 && time > met[0].time)) return Outcome.Missed;
      if (met.length > 0 && time < met[0].time) met.length = 0;
    }
    this.isFull = met.length === this.room;
    // A projectile may yet meet one sooner.
    if (this.isFull) return isProjectile && time > 0 ? Outcome.Missed : Outcome.Full;
    met.push({ other: ref, time, lasts: isProjectile || overlapAtEnd(feeler, other) });
    return Outcome.Met;
  }
}
