import type { Room } from "@colyseus/core";

/** Node's timer, with the two private fields that are read here. */
type Timer = NodeJS.Timeout & { _onTimeout: () => void; _destroyed: boolean };

const MAX_INTERVAL_MS = 2 ** 31 - 1;

interface Shared {
  timer: NodeJS.Timeout;
  /** Each room's tick, by a placeholder timer that never fires. Colyseus clears that timer when the room closes. */
  ticks: Map<Timer, () => void>;
}

const sharedByRate = new Map<number, Shared>();
const sharedByIdle = new WeakMap<Timer, Shared>();

/**
 * Colyseus gives each room a private timer, so a process with many small rooms wakes for each with cold caches. This runs
 * the room's tick from one timer with all others of its rate. Call it after `setFixedTimestep`.
 */
export function shareTickTimer(room: Pick<Room, "setFixedTimestep">, tickRate: number): void {
  const own = timerOf(room);
  const tick = own?._onTimeout;
  // A user's test may have put fakes in place of Node's timers.
  if (!tick) return;
  clearInterval(own);
  const idle = setInterval(() => {}, MAX_INTERVAL_MS) as Timer;
  Object.assign(room, { _simulationInterval: idle });
  const shared = sharedByRate.get(tickRate) ?? start(tickRate);
  shared.ticks.set(idle, tick);
  sharedByIdle.set(idle, shared);
}

/**
 * An interval timer is due again at once when the ticks took longer than the interval. This starts its wait again.
 * The time is still counted, so the room catches up on it.
 */
export function postponeTick(room: Room): void {
  const own = timerOf(room);
  (own && (sharedByIdle.get(own)?.timer ?? own))?.refresh();
}

function timerOf(room: object): Timer | undefined {
  return (room as { _simulationInterval?: Timer })._simulationInterval;
}

function start(tickRate: number): Shared {
  const ticks = new Map<Timer, () => void>();
  const tickMs = 1000 / tickRate;
  const timer = setInterval(() => {
    for (const [idle, tick] of ticks) {
      if (idle._destroyed) ticks.delete(idle);
      else runIsolated(tick);
    }
    if (ticks.size > 0) return;
    clearInterval(timer);
    sharedByRate.delete(tickRate);
  }, tickMs);
  const shared = { timer, ticks };
  sharedByRate.set(tickRate, shared);
  return shared;
}

/** A throw still goes uncaught, as from a timer of its own, but only after the other rooms have had their tick. */
function runIsolated(tick: () => void): void {
  try {
    tick();
  } catch (error) {
    process.nextTick(() => {
      throw error;
    });
  }
}
