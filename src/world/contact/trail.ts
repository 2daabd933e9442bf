import { copiedInto } from "../../fsm/internal.js";
import type { Pool } from "../entities/pool.js";

/** Which NPCs of a pool may have begun or ended a contact in this tick, and where those that were stepped set out from. */
export class Trail {
  /** The ids of all that have moved or changed, and maybe of others. */
  readonly stirred: number[] = [];
  /** By id, where its step began. They hold only while `hasStart`. */
  xs = new Int32Array(0);
  ys = new Int32Array(0);
  /** By id, the `round` of its start. */
  private rounds = new Int32Array(0);
  private round = 1;
  private isListed = new Uint8Array(0);

  constructor(private readonly pool: Pool) {
    this.reserve(pool.capacity);
  }

  reserve(capacity: number): void {
    if (capacity <= this.xs.length) return;
    this.xs = copiedInto(new Int32Array(capacity), this.xs);
    this.ys = copiedInto(new Int32Array(capacity), this.ys);
    this.rounds = copiedInto(new Int32Array(capacity), this.rounds);
    this.isListed = copiedInto(new Uint8Array(capacity), this.isListed);
  }

  stir(id: number): void {
    if (this.isListed[id] !== 0) return;
    this.isListed[id] = 1;
    this.stirred.push(id);
  }

  isStirred(id: number): boolean {
    return this.isListed[id] !== 0;
  }

  /** Call before a body is pushed or stepped. */
  beforeMove(id: number, x: number, y: number): void {
    if (!this.hasStart(id)) this.start(id, x, y);
  }

  /** Call when a body has been put somewhere. */
  start(id: number, x: number, y: number): void {
    this.xs[id] = x;
    this.ys[id] = y;
    this.rounds[id] = this.round;
    this.stir(id);
  }

  /** If not, it has slept through this tick at a steady velocity. */
  hasStart(id: number): boolean {
    return this.rounds[id] === this.round;
  }

  endTick(): void {
    this.round++;
  }

  /** Forgets those that are at rest. One that sees the past stays, since what it sees may still move. */
  prune(): void {
    const { pool, stirred } = this;
    let kept = 0;
    for (const id of stirred) {
      if (pool.population.has(id) && (pool.isTravelling(id) || pool.body(id).lag !== 0)) stirred[kept++] = id;
      else this.isListed[id] = 0;
    }
    stirred.length = kept;
  }
}
