import type { State } from "../../fsm/internal.js";
import { Alarms, AWAKE, NO_ALARM, RESTLESS } from "./alarms.js";
import type { Pool } from "../entities/pool.js";
import { FOREVER } from "../movement/movement.js";
import { stepBody } from "../movement/physics.js";
import type { DeclaredSense } from "../behaviour/senses.js";

/*
 * The rule of sleep. An entity is left alone in a tick unless its machine is due or its body's alarm rings, and the
 * result is the same as if it had been stepped.
 *
 * - The engine alone says when a machine is due: after a changed value, a trigger or a timer, and while it has code to
 *   run. This file alone sets the alarm, to the first tick in which a sense that could matter may change.
 * - An alarm is for the body alone, and rings after the machines have stepped. One whose machine needs fresh senses
 *   or has physics to run is restless: it is woken before them.
 * - While an entity sleeps, its position is out of date, and so are the senses of its motion and target that no
 *   transition is reading.
 * - Whatever runs an entity's code or changes its body calls `wake` first. Its body is then stepped in the next
 *   `Pool.move`, which sets a new alarm.
 */

/** The rows of this many are asked for together, so that the processor does not wait for each in turn. */
const BATCH = 32;
/** The rows of a pool no larger than this stay in the cache anyway. */
const CACHED = 1024;

export class Sleep {
  /** How many bodies the last tick stepped. That includes all whose machines it stepped, since those are woken first. */
  stepped = 0;
  private readonly alarms = new Alarms();
  /** The awake and the restless. The first `count` are in use. It is never shortened, so that a tick does not allocate. */
  private readonly awake: number[] = [];
  private count = 0;
  /** Whether the body that is being stepped is so only because of its alarm. */
  private hasRung = false;
  /** Kept only so that the reads which make it are not optimised away. */
  private fetched = 0;

  constructor(private readonly pool: Pool) {}

  reserve(capacity: number): void {
    this.alarms.reserve(capacity);
  }

  markOf(id: number): number {
    return this.alarms.marks[id];
  }

  wake(id: number): void {
    this.pool.catchUp(id);
    this.pool.resolveTarget(id);
    if (!this.isListed(id)) this.awake[this.count++] = id;
    this.alarms.marks[id] = AWAKE;
  }

  /** Before machines step. A machine becomes due only if one of its senses has changed. */
  senseAwake(): void {
    for (let i = 0; i < this.count; i++) if (this.pool.driver.isLive(this.awake[i])) this.wakeAndSense(this.awake[i]);
  }

  onMachineDue(id: number): void {
    if (this.alarms.marks[id] !== AWAKE) this.wakeAndSense(id);
  }

  /** For one whose target has moved, come or gone. Most of the time that changes no choice, and it sleeps on. */
  onTargetChanged(id: number): void {
    const { pool } = this;
    const { driver } = pool;
    if (this.isListed(id) || driver.isDue(id) || !driver.isLive(id) || !this.isIn(id, pool.targetReaders)) return;
    pool.catchUp(id);
    pool.resolveTarget(id);
    pool.sense(id, pool.senses.withTarget);
    if (driver.isDue(id)) driver.reschedule(id);
  }

  /** Has the pool step the awake, and those whose alarms ring. Those that it gives no alarm sleep for good. */
  stepAwake(): void {
    const { pool, awake, alarms } = this;
    const woken = this.count;
    const end = pool.index ? alarms.addRinging(pool.population.tick, pool.driver.end, awake, woken) : woken;
    this.stepped = end;
    // The restless are listed again, in places that have been passed.
    this.count = 0;
    for (let i = 0; i < end; i++) {
      if (i % BATCH === 0 && pool.driver.end > CACHED) this.prefetch(i, Math.min(end, i + BATCH));
      const id = awake[i];
      alarms.marks[id] = NO_ALARM;
      this.hasRung = i >= woken;
      if (this.hasRung) pool.catchUp(id);
      stepBody(pool, id);
    }
    this.hasRung = false;
  }

  /** After a body's step. It may walk `leeway` pixels before the grid must see it again. */
  fallAsleep(id: number, leeway: number): void {
    const { driver, movement } = this.pool;
    // A sense that changes when an alarm rings is nearly always one that the machine waits for.
    if (!this.hasRung && driver.isDue(id)) driver.reschedule(id);
    const isDue = driver.isDue(id);
    if (!isDue && this.mustStayAwake(id)) return this.stayAwake(id);
    const ticks = isDue ? 0 : movement.steadyTicks(this.pool.body(id), leeway);
    if (ticks < FOREVER) this.alarms.set(id, this.nextTick, ticks);
  }

  /** Has it woken in the next tick, wherever its clock is set meanwhile. */
  stayAwake(id: number): void {
    this.awake[this.count++] = id;
    this.alarms.marks[id] = RESTLESS;
  }

  /** By id, 1 for each that the next tick will look at. */
  whoIsAwake(): Uint8Array {
    const { driver } = this.pool;
    const awake = new Uint8Array(driver.end);
    const ids = this.awake.slice(0, this.count);
    this.alarms.addRinging(this.nextTick, driver.end, ids, ids.length);
    for (const id of ids) awake[id] = 1;
    for (let id = 0; id < awake.length; id++) if (driver.isDue(id)) awake[id] = 1;
    return awake;
  }

  private isListed(id: number): boolean {
    return this.alarms.marks[id] >= RESTLESS;
  }

  private prefetch(from: number, to: number): void {
    const { awake, pool } = this;
    const bodies = pool.body(0);
    let fetched = 0;
    for (let i = from; i < to; i++) fetched ^= bodies.prefetch(awake[i]) ^ pool.driver.prefetch(awake[i]);
    this.fetched = fetched;
  }

  private get nextTick(): number {
    return this.pool.population.tick + 1;
  }

  private wakeAndSense(id: number): void {
    const { pool } = this;
    this.wake(id);
    pool.sense(id, pool.senses.withTarget);
    pool.sense(id, pool.senses.withMotion);
  }

  private mustStayAwake(id: number): boolean {
    const { driver, senses } = this.pool;
    if (driver.hasPhysics(id)) return true;
    for (const sense of senses.withMotion) {
      if (this.isIn(id, sense.readers) && (this.pool.isTravelling(id) || this.isStale(id, sense))) return true;
    }
    // The machine may have set one of these itself.
    for (const sense of senses.withTarget) {
      if (sense.param.isAssigned && this.isStale(id, sense) && this.isIn(id, sense.readers)) return true;
    }
    return false;
  }

  private isIn(id: number, states: State[]): boolean {
    for (let i = 0; i < states.length; i++) if (this.pool.driver.isActive(id, states[i])) return true;
    return false;
  }

  private isStale(id: number, { param, read }: DeclaredSense): boolean {
    const { pool } = this;
    return pool.driver.read(id, param) !== read(pool.body(id), pool);
  }
}
