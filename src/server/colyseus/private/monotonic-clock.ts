import type { Room } from "@colyseus/core";

const now = () => Math.floor(performance.timeOrigin + performance.now());

/** A room's clock reads the system's, so its ticks and timers stop for as long as that is set back. */
export function useMonotonicClock({ clock }: Pick<Room, "clock">): void {
  if (clock["now"] !== Date.now) return;
  clock["now"] = now;
  clock.currentTime += now() - Date.now();
}
