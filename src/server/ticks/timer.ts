import { Scheduler, type Ticking } from "./scheduler.js";

const scheduler = new Scheduler(() => performance.now());
let cancelTurn = () => {};

/** Runs a room's ticks from the one timer of this process, until the room is closed. */
export function scheduleTicks(room: Ticking): void {
  scheduler.add({ ...room, step: () => runIsolated(room.step) });
  planTurn(scheduler.dueAt);
}

/** Leaves the event loop idle for one tick. The rooms then catch up. */
export function postponeTurn(): void {
  planTurn(performance.now() + scheduler.intervalMs);
}

function planTurn(at: number): void {
  cancelTurn();
  if (at === Infinity) return;
  const run = () => {
    scheduler.runTurn();
    planTurn(scheduler.dueAt);
  };
  const waitMs = at - performance.now();
  if (waitMs > 0) {
    const timer = setTimeout(run, Math.ceil(waitMs));
    cancelTurn = () => clearTimeout(timer);
  } else {
    const immediate = setImmediate(run);
    cancelTurn = () => clearImmediate(immediate);
  }
}

/** A throw still goes uncaught, as from a timer of its own, but only after the other rooms have had their tick. */
function runIsolated(step: () => void): void {
  try {
    step();
  } catch (error) {
    process.nextTick(() => {
      throw error;
    });
  }
}
