import type { Room } from "@colyseus/core";

/**
 * Starts a fixed timestep, and stops Colyseus's patch timer, which runs apart from the tick and drifts against it.
 * The order matters. If `patchRate` is cleared while the room has no timestep, Colyseus starts another timer that also
 * advances `room.clock`. The timestep then sees only a part of the time that passes, and runs too few ticks.
 * Clients are told `room.patchRate` as they join, and predict by it, so it goes on reading as `patchMs`.
 */
export function setTimestepWithoutPatchTimer(
  room: Pick<Room, "setFixedTimestep" | "patchRate">,
  step: () => void,
  tickRate: number,
  patchMs: number,
): void {
  room.setFixedTimestep(step, tickRate);
  room.patchRate = null;
  Object.defineProperty(room, "patchRate", { get: () => patchMs });
}
