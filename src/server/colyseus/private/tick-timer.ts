import type { Room } from "@colyseus/core";

/** Node's timer, with the two private fields that are read here. */
type Timer = NodeJS.Timeout & { _onTimeout: () => void; _destroyed: boolean };

const MAX_INTERVAL_MS = 2 ** 31 - 1;

/** A room's fixed timestep, which runs only when it is told to. */
export interface Timestep {
  /** Advances the room's clock, and runs one step. */
  step(): void;
  isClosed(): boolean;
}

/**
 * Colyseus gives each room a timer of its own, which runs up to five steps at once however long they take. This stops
 * that timer, and hands over its work. Call it after `setFixedTimestep`. Undefined if a user's test has put fakes in place
 * of Node's timers.
 */
export function takeOverTimestep(room: Pick<Room, "clock">, tickRate: number): Timestep | undefined {
  const own = timerOf(room);
  const onTimer = own?._onTimeout;
  if (!onTimer) return undefined;
  clearInterval(own);
  // This never fires. Colyseus clears it when the room closes.
  const placeholder = setInterval(() => {}, MAX_INTERVAL_MS) as Timer;
  Object.assign(room, { _simulationInterval: placeholder });

  // Colyseus runs as many steps as fit in `deltaTime`. The clock's own timers have had the real time by then.
  const { clock } = room;
  const advance = clock.tick.bind(clock);
  clock.tick = () => {
    advance();
    if (!placeholder._destroyed) clock.deltaTime = 1000 / tickRate;
  };
  return { step: onTimer, isClosed: () => placeholder._destroyed };
}

/**
 * An interval timer is due again at once when the ticks took longer than the interval. This starts its wait again.
 * The time is still counted, so the room catches up on it.
 */
export function postponeTick(room: Room): void {
  timerOf(room)?.refresh();
}

function timerOf(room: object): Timer | undefined {
  return (room as { _simulationInterval?: Timer })._simulationInterval;
}
