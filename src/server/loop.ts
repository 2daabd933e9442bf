import type { Room } from "@colyseus/core";
import { recordPhase, recordTick, totals } from "./metrics.js";

/** Colyseus catches up this many steps after a stall, and drops the rest without a word. */
const CATCH_UP_STEPS = 5;

export interface TickOptions {
  tickRate: number;
  /** Ticks between patches; 1 by default. */
  patchEvery?: number;
  /** One tick. Call `lap` as each phase ends to have it timed. */
  tick(lap: (phase: string) => void): void;
  beforePatch?(): void;
  afterPatch?(): void;
}

/**
 * Runs a room at a fixed tick, with patches in step with it, and measures it. Call it in `onCreate`, after `defineInput`.
 * ```ts
 * runTicks(this, { tickRate: 30, patchEvery: 2, tick: () => goblins.step(), beforePatch: () => mirror.flush() });
 * ```
 */
export function runTicks(
  room: Pick<Room, "setFixedTimestep" | "clock" | "broadcastPatch" | "patchRate">,
  options: TickOptions,
): { readonly tickMs: number } {
  const { tickRate, patchEvery = 1 } = options;
  const meter = { tickMs: 0 };
  let [ticks, batchTime, batchSteps, lapStart] = [0, 0, 0, 0];
  const lap = (phase: string) => {
    const now = performance.now();
    recordPhase(phase, now - lapStart);
    lapStart = now;
  };

  room.setFixedTimestep(() => {
    const { currentTime, deltaTime } = room.clock;
    batchSteps = currentTime === batchTime ? batchSteps + 1 : 1;
    batchTime = currentTime;
    if (batchSteps === CATCH_UP_STEPS)
      totals.droppedTicks += Math.max(0, Math.floor((deltaTime * tickRate) / 1000) - CATCH_UP_STEPS);

    const start = (lapStart = performance.now());
    options.tick(lap);
    if (++ticks % patchEvery === 0) {
      options.beforePatch?.();
      lap("views");
      room.broadcastPatch();
      options.afterPatch?.();
      lap("send");
    }
    const ms = performance.now() - start;
    recordTick(ms);
    meter.tickMs += (ms - meter.tickMs) / 16;
  }, tickRate);
  // Colyseus's own patch timer beats against the tick. Turned off before the loop is set, it steals the clock.
  room.patchRate = null;
  return meter;
}
