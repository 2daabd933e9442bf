/** After a stall, a room catches up on this many ticks and drops the rest. */
const MAX_BACKLOG_TICKS = 5;
/** A room that another's long tick has held up catches up on this much. */
const MAX_HELD_UP_MS = 1000;
/** The time that a room has used counts for half after this long. */
const USAGE_HALF_LIFE_MS = 200;

/** What the scheduler needs of a room. */
export interface Ticking {
  tickRate: number;
  /** Runs one tick. It must not throw. */
  step(): void;
  isClosed(): boolean;
  onDropped(ticks: number): void;
  /** Called once, in the first turn after the room has closed. */
  onClosed(): void;
}

/** A room's place in time. Tick n is due at n intervals, so that rooms of one rate tick together, with warm caches. */
class Schedule {
  readonly intervalMs: number;
  nextTick: number;
  usedMs = 0;
  isHeldUp = false;
  restsUntil = 0;
  /** By how much its last tick was longer than its interval. */
  overrunMs = 0;

  constructor(
    readonly room: Ticking,
    now: number,
  ) {
    this.intervalMs = 1000 / room.tickRate;
    this.nextTick = Math.ceil(now / this.intervalMs) + 1;
  }

  get dueAt(): number {
    return Math.max(this.nextTick * this.intervalMs, this.restsUntil);
  }

  /** Drops the ticks that are too late, and returns how many are still due. */
  trimBacklog(now: number): number {
    const due = Math.floor(now / this.intervalMs) + 1 - this.nextTick;
    const dropped = due - MAX_BACKLOG_TICKS - (this.isHeldUp ? Math.ceil(MAX_HELD_UP_MS / this.intervalMs) : 0);
    if (dropped <= 0) return due;
    this.nextTick += dropped;
    this.room.onDropped(dropped);
    return due - dropped;
  }
}

/**
 * Shares one thread among rooms. When there is too little time for all, those that have used the least go first, so a
 * room that cannot keep up slows alone.
 */
export class Scheduler {
  private schedules: Schedule[] = [];
  private lastTurnAt = 0;

  constructor(private readonly now: () => number) {}

  add(room: Ticking): void {
    this.schedules.push(new Schedule(room, this.now()));
  }

  /** When the next turn is due. Infinity with no rooms. */
  get dueAt(): number {
    return this.schedules.reduce((first, { dueAt }) => Math.min(first, dueAt), Infinity);
  }

  /** The shortest interval of any room. */
  get intervalMs(): number {
    return this.schedules.reduce((shortest, { intervalMs }) => Math.min(shortest, intervalMs), Infinity);
  }

  /** Runs the ticks that are due, but starts none after one interval, so that sockets are read in between. */
  runTurn(): void {
    const start = this.now();
    const decay = 0.5 ** ((start - this.lastTurnAt) / USAGE_HALF_LIFE_MS);
    this.lastTurnAt = start;
    for (const { room } of this.schedules) if (room.isClosed()) room.onClosed();
    this.schedules = this.schedules.filter(({ room }) => !room.isClosed());
    let isBehind = false;
    for (const schedule of this.schedules) {
      schedule.usedMs *= decay;
      if (schedule.trimBacklog(start) > 1) isBehind = true;
    }
    // Otherwise the order stays, which keeps each room's ticks evenly spaced.
    if (isBehind) this.schedules.sort((a, b) => a.usedMs - b.usedMs);

    const end = start + this.intervalMs;
    let now = start;
    // No room goes ahead of one that has used less time and still has ticks to catch up on.
    let maxUsedMs = Infinity;
    for (const schedule of this.schedules) {
      if (schedule.usedMs > maxUsedMs) return;
      const isDue = () => schedule.dueAt <= start && !schedule.room.isClosed();
      for (let ticks = 0; ticks < MAX_BACKLOG_TICKS && now < end && isDue(); ticks++) now = this.runTick(schedule, now);
      if (isDue()) maxUsedMs = Math.min(maxUsedMs, schedule.usedMs);
    }
  }

  /** Returns the time at which it ended. */
  private runTick(schedule: Schedule, start: number): number {
    schedule.nextTick++;
    schedule.room.step();
    const end = this.now();
    const ms = end - start;
    schedule.usedMs += ms;
    if (schedule.nextTick * schedule.intervalMs > start) schedule.isHeldUp = false;

    // A room whose ticks overrun one after another rests for as long, in which the others tick evenly.
    const overrunMs = ms - schedule.intervalMs;
    const restMs = Math.min(overrunMs, schedule.overrunMs);
    schedule.overrunMs = overrunMs;
    if (restMs > 0 && this.schedules.length > 1) schedule.restsUntil = end + restMs;
    if (overrunMs > 0) for (const other of this.schedules) other.isHeldUp ||= other !== schedule;
    return end;
  }
}
