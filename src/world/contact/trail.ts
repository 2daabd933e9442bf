import { copiedInto } from "../../fsm/internal.js";
import type { Pool } from "../entities/pool.js";
import { displacement } from "../movement/displacement.js";
import type { Move } from "../movement/movement.js";

/** Which NPCs of a pool may have begun or ended a contact in this tick, and where those that were stepped set out from. */
export class Trail {
  /** The ids of all that have moved or changed, and maybe of others. */
  readonly stirred: number[] = [];
  /** By id, where its step began. They hold only while `hasStart`. */
  private xs = new Int32Array(0);
  private ys = new Int32Array(0);
  /** By id, the `round` of its start. */
  private rounds = new Int32Array(0);
  /** By id, the last `round` that it began with a contact. */
  private holds = new Int32Array(0);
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
    this.holds = copiedInto(new Int32Array(capacity), this.holds);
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

  noteHolding(id: number): void {
    this.holds[id] = this.round;
  }

  isHolding(id: number): boolean {
    return this.holds[id] === this.round;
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
  private hasStart(id: number): boolean {
    return this.rounds[id] === this.round;
  }

  /** Sets `move` to that of its feet in this tick. */
  readMove(id: number, move: Move): void {
    const { pool } = this;
    const body = pool.body(id);
    const { x, y } = body;
    if (this.hasStart(id)) {
      move.dx = x - (move.x = this.xs[id]);
      move.dy = y - (move.y = this.ys[id]);
      return;
    }
    const { movedThrough, tickRate } = pool;
    const { vx, at } = body;
    const vy = pool.movement.floats ? body.vy : 0;
    move.x = x + displacement(vx, at, movedThrough - 1, tickRate);
    move.y = y + displacement(vy, at, movedThrough - 1, tickRate);
    move.dx = displacement(vx, movedThrough - 1, movedThrough, tickRate);
    move.dy = displacement(vy, movedThrough - 1, movedThrough, tickRate);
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
