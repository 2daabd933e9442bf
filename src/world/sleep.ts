import { NEVER, nextDue } from "../fsm/internal.js";
import type { Herd } from "./herd.js";
import type { DeclaredSense } from "./senses.js";

/*
 * The rule of sleep. An entity is left alone in a tick unless its machine is due or its body's alarm rings, and the
 * result is the same as if it had been stepped.
 *
 * - The engine alone says when a machine is due: after a changed value, a trigger or a timer, and while it has code to
 *   run. This file alone sets the alarm, to the first tick in which a sense that could matter may change.
 * - While an entity sleeps, its position and its `withMotion` senses are out of date. No transition is reading them.
 * - Whatever runs an entity's code or changes its body calls `wake` first. Its body is then stepped in the next
 *   `Herd.move`, which sets a new alarm.
 */

/** The alarm of an entity that is in the list of the awake. */
const AWAKE = -1;

export class Sleep {
  private alarms = new Int32Array(0);
  /** The first `awakeCount` are in use. The array is never shortened, so that a tick does not allocate. */
  private readonly awake: number[] = [];
  private awakeCount = 0;
  private readonly ringing: number[] = [];
  /** Kept only so that the reads which make it are not optimised away. */
  private fetched = 0;

  constructor(private readonly herd: Herd) {}

  reserve(capacity: number): void {
    if (capacity <= this.alarms.length) return;
    const alarms = new Int32Array(capacity).fill(NEVER);
    alarms.set(this.alarms);
    this.alarms = alarms;
  }

  wake(id: number): void {
    this.herd.catchUp(id);
    if (this.alarms[id] === AWAKE) return;
    this.alarms[id] = AWAKE;
    this.awake[this.awakeCount++] = id;
  }

  /** Before machines step. A machine becomes due only if one of its senses has changed. */
  ringAlarms(): void {
    const { alarms, nextTick, ringing, herd } = this;
    const { driver } = herd;
    const { end } = driver;
    let count = 0;
    for (let id = nextDue(alarms, 0, end, nextTick); id < end; id = nextDue(alarms, id + 1, end, nextTick)) {
      ringing[count++] = id;
    }
    // Reading a word of each first has the processor fetch many rows at once, where it would wait for each in turn.
    for (let i = 0; i < count; i++) this.fetched ^= herd.body(ringing[i]).facing ^ driver.fetch(ringing[i]);
    for (let i = 0; i < count; i++) if (driver.isLive(ringing[i])) this.wakeAndSense(ringing[i]);
  }

  onMachineDue(id: number): void {
    if (this.alarms[id] !== AWAKE) this.wakeAndSense(id);
  }

  /** For one whose target has moved, come or gone. Most of the time that changes no choice, and it sleeps on. */
  onTargetChanged(id: number): void {
    const { herd } = this;
    const { driver } = herd;
    if (this.alarms[id] <= this.nextTick || driver.isDue(id) || !driver.isLive(id)) return;
    herd.catchUp(id);
    herd.sense(id, herd.senses.withTarget);
    if (driver.isDue(id)) driver.reschedule(id);
  }

  /** Empties the list of the awake, and has the herd step each. Those that it gives no alarm sleep for good. */
  stepAwake(): void {
    for (let i = 0; i < this.awakeCount; i++) {
      const id = this.awake[i];
      this.alarms[id] = NEVER;
      this.herd.stepBody(id);
    }
    this.awakeCount = 0;
  }

  /** After a body's step. It may walk `leeway` pixels before the grid must see it again. */
  fallAsleep(id: number, leeway: number): void {
    const { driver, movement } = this.herd;
    if (driver.isDue(id)) driver.reschedule(id);
    const ticks = driver.isDue(id) || this.mustStayAwake(id) ? 0 : movement.steadyTicks(this.herd.body(id), leeway);
    this.alarms[id] = ticks < NEVER - this.nextTick ? this.nextTick + ticks : NEVER;
  }

  /** Has it woken in the next tick, wherever its clock is set meanwhile. */
  stayAwake(id: number): void {
    this.alarms[id] = 0;
  }

  /** By id, 1 for each that the next tick will look at. */
  whoIsAwake(): Uint8Array {
    const { alarms, nextTick } = this;
    const { driver } = this.herd;
    const awake = new Uint8Array(driver.end);
    for (let id = 0; id < awake.length; id++) if (alarms[id] <= nextTick || driver.isDue(id)) awake[id] = 1;
    return awake;
  }

  private get nextTick(): number {
    return this.herd.population.tick + 1;
  }

  private wakeAndSense(id: number): void {
    const { herd } = this;
    this.wake(id);
    herd.sense(id, herd.senses.withTarget);
    herd.sense(id, herd.senses.withMotion);
  }

  private mustStayAwake(id: number): boolean {
    const { driver, senses } = this.herd;
    if (driver.hasPhysics(id)) return true;
    for (const sense of senses.withMotion) {
      if (this.isRead(id, sense) && (this.herd.isTravelling(id) || this.isStale(id, sense))) return true;
    }
    // The machine may have set one of these itself.
    for (const sense of senses.withTarget) {
      if (sense.param.isAssigned && this.isStale(id, sense) && this.isRead(id, sense)) return true;
    }
    return false;
  }

  private isRead(id: number, { readers }: DeclaredSense): boolean {
    for (const state of readers) if (this.herd.driver.isActive(id, state)) return true;
    return false;
  }

  private isStale(id: number, { param, read }: DeclaredSense): boolean {
    const { herd } = this;
    return herd.driver.read(id, param) !== read(herd.body(id), herd);
  }
}
