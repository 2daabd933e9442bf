import type { Room } from "@colyseus/core";
import "./colyseus/private/members.js";
import { useMonotonicClock } from "./colyseus/private/monotonic-clock.js";
import { setTimestepWithoutPatchTimer } from "./colyseus/workarounds/rooms/patch-timer.js";
import { takeOverTimestep } from "./colyseus/private/tick-timer.js";
import { recordPhase, recordTick, totals } from "./metrics.js";
import { SlowRoomWatch } from "./ticks/slow-room.js";
import { scheduleTicks } from "./ticks/timer.js";
import { refuseUnknown } from "./options.js";

/** `tickMs` is a moving average over about this many ticks. */
const AVERAGED_TICKS = 16;

/** What `runTicks` runs, and how often. */
export interface TickOptions {
  /** Ticks a second. */
  tickRate: number;
  /** Ticks between patches; 1 by default. */
  patchEvery?: number;
  /** One tick. Call `lap` as each phase ends to have it timed. */
  tick(lap: (phase: string) => void): void;
  /** Called before each patch is sent. Write the room's state here. */
  beforePatch?(): void;
  /** Called after each patch has been sent. */
  afterPatch?(): void;
}

export interface Loop {
  /** A moving average. */
  tickMs: number;
  /** How many times the room's `tick` has been called. */
  tick: number;
}

const loops = new WeakMap<object, Loop>();
const gates = new WeakMap<object, (tick: () => void) => void>();

/**
 * `gate` is given each of the room's ticks, and may run it or skip it. Patches are sent either way.
 */
export function gateTicks(room: object, gate: (tick: () => void) => void): void {
  gates.set(room, gate);
}

/** The loop of a room that uses `runTicks`. */
export function loopOf(room: object): Loop | undefined {
  return loops.get(room);
}

/**
 * Runs a room at a fixed tick, with patches in step with it, and measures it. Call it in `onCreate`, after `defineInput`.
 * ```ts
 * runTicks(this, { tickRate: 30, patchEvery: 2, tick: () => goblins.step(), beforePatch: () => mirror.flush() });
 * ```
 */
export function runTicks(
  room: Pick<Room, "setFixedTimestep" | "clock" | "broadcastPatch" | "patchRate" | "roomId" | "roomName">,
  options: TickOptions,
): {
  /** How long a tick takes, as a moving average. */
  readonly tickMs: number;
} {
  refuseUnknown("runTicks", options, {
    tickRate: true,
    patchEvery: true,
    tick: true,
    beforePatch: true,
    afterPatch: true,
  });
  const { tickRate, patchEvery = 1 } = options;
  const loop: Loop = { tickMs: 0, tick: 0 };
  loops.set(room, loop);
  let ticks = 0;
  let lapStart = 0;
  const lap = (phase: string) => {
    const now = performance.now();
    recordPhase(phase, now - lapStart);
    lapStart = now;
  };

  const tick = () => {
    loop.tick++;
    options.tick(lap);
  };
  const step = () => {
    const start = performance.now();
    lapStart = start;
    const gate = gates.get(room);
    if (gate) gate(tick);
    else tick();
    if (++ticks % patchEvery === 0) {
      options.beforePatch?.();
      lap("views");
      room.broadcastPatch();
      options.afterPatch?.();
      lap("send");
    }
    const ms = performance.now() - start;
    recordTick(ms);
    loop.tickMs += (ms - loop.tickMs) / AVERAGED_TICKS;
  };
  setTimestepWithoutPatchTimer(room, step, tickRate, (1000 * patchEvery) / tickRate);
  schedule(room, tickRate, loop);
  return loop;
}

function schedule(room: Pick<Room, "clock" | "roomId" | "roomName">, tickRate: number, loop: Loop): void {
  const timestep = takeOverTimestep(room, tickRate);
  if (!timestep) return;
  useMonotonicClock(room);
  const watch = new SlowRoomWatch(room, tickRate, loop);
  scheduleTicks({
    tickRate,
    isClosed: timestep.isClosed,
    step() {
      timestep.step();
      watch.afterTick();
    },
    onDropped(ticks) {
      totals.droppedTicks += ticks;
      watch.onDropped();
    },
    onClosed: () => watch.end(),
  });
}
