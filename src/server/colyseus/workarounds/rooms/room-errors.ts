import type { Room } from "@colyseus/core";
import { type Method, wrapMethod } from "../wrap-method.js";

const TIMESTEPS = ["setFixedTimestep", "setTimestep"] as const;

/**
 * Colyseus runs timesteps, clock timers and patches from plain Node timers, so a throw in one ends the process.
 * This sends the first such throw to `onError`, and runs none of them afterwards. A room with `onUncaughtException`
 * still gets its errors from Colyseus, and only a throw in that hook goes to `onError`.
 */
export function catchTickErrors(room: Room, onError: (error: unknown) => void): void {
  let failed = false;
  const fail = (error: unknown) => {
    if (failed) return;
    failed = true;
    onError(error);
  };
  const caught =
    (run: Method) =>
    (...args: unknown[]) =>
      failed || callCatching(run, args, fail);

  const hasHook = room.onUncaughtException !== undefined;

  // A throw in a patch that a step sends belongs to that step.
  let stepping = false;
  const asStep =
    (step: Method) =>
    (...args: unknown[]) => {
      stepping = true;
      try {
        return failed || step(...args);
      } finally {
        stepping = false;
      }
    };
  for (const name of TIMESTEPS) {
    wrapMethod(room, name, (set, step?: Method, ...args) =>
      set(step && (hasHook ? asStep(step) : caught(asStep(step))), ...args),
    );
  }
  wrapMethod(room, "broadcastPatch", (patch) => (stepping ? patch() : caught(patch)()));

  if (hasHook) {
    wrapMethod(room, "onUncaughtException", (hook, error: unknown, method: (typeof TIMESTEPS)[number]) =>
      (TIMESTEPS.includes(method) ? caught(hook) : hook)(error, method),
    );
    // The room's constructor bound the unwrapped hook to the clock's timers, so its throws are caught in `clock.tick`.
    room.clock.tick = caught(room.clock.tick.bind(room.clock) as Method);
    return;
  }
  for (const name of ["setTimeout", "setInterval"] as const) {
    const set = room.clock[name].bind(room.clock);
    room.clock[name] = (run, ...args) => set(caught(run as Method), ...args);
  }
}

/**
 * Colyseus stops cleaning up at a throw in `onDispose`, or in the `onLeave` that follows an `onDrop`, so the room's
 * timers or the client's seat stay. This sends such throws to `onError`.
 */
export function catchLeaveErrors(room: Room, onError: (hook: string, error: unknown) => void): void {
  for (const name of ["onLeave", "onDrop", "onDispose"] as const) {
    // Colyseus behaves differently once a room has an onDrop, so no hook is added.
    if (!room[name]) continue;
    wrapMethod(room, name, (hook, ...args) => callCatching(hook, args, (error) => onError(name, error)));
  }
}

function callCatching(run: Method, args: unknown[], onError: (error: unknown) => void): unknown {
  try {
    const result = run(...args);
    return result instanceof Promise ? result.catch(onError) : result;
  } catch (error) {
    return onError(error);
  }
}
