import type { Room } from "@colyseus/core";

/**
 * Colyseus ticks from an interval timer, which is due again at once when the ticks took longer than the interval.
 * This starts the private timer's wait again. The time is still counted, so the room catches up on it.
 */
export function postponeTick(room: Room): void {
  (room["_simulationInterval"] as NodeJS.Timeout | undefined)?.refresh();
}
