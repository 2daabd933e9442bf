import type { Room } from "@colyseus/core";

/**
 * Starts a fixed timestep, and stops Colyseus's patch timer, which runs apart from the tick and drifts against it.
 * The order matters. If `patchRate` is cleared while the room has no timestep, Colyseus starts another timer that also
 * advances `room.clock`. The timestep then sees only a part of the time that passes, and runs too few ticks.
 */
export function setTimestepWithoutPatchTimer(
  room: Pick<Room, "setFixedTimestep" | "patchRate">,
  step: () => void,
  tickRate: number,
): void {
  room.setFixedTimestep(step, tickRate);
  room.patchRate = null;
}
