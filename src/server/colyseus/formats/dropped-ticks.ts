import type { Room } from "@colyseus/core";

/** A copy of a private constant of `Room.setFixedTimestep`. */
const CATCH_UP_STEPS = 5;

/**
 * After a stall, Colyseus runs a few steps in one batch and drops the rest without reporting it.
 * Call the returned function once in each step. In the last step of a full batch, it returns how many are dropped.
 */
export function droppedTickCounter(room: Pick<Room, "clock">, tickRate: number): () => number {
  let batchTime = 0;
  let batchSteps = 0;
  return () => {
    const { currentTime, deltaTime } = room.clock;
    batchSteps = currentTime === batchTime ? batchSteps + 1 : 1;
    batchTime = currentTime;
    if (batchSteps !== CATCH_UP_STEPS) return 0;
    const due = Math.floor((deltaTime * tickRate) / 1000);
    return Math.max(0, due - CATCH_UP_STEPS);
  };
}
