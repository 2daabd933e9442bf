import { setTimeout as delay } from "node:timers/promises";
import { ServerError } from "@colyseus/core";
import { log } from "../log.js";
import { totals } from "../metrics.js";
import { UNAVAILABLE } from "../statuses.js";

const LOG_EVERY_MS = 5000;
const RETRY_MS = 500;
let loggedAt = -Infinity;

/** A store that is down fails for every room several times a second, so all are counted and few are logged. */
export function reportFailure(error: unknown, room?: string): void {
  totals.stateFailures++;
  if (performance.now() - loggedAt < LOG_EVERY_MS) return;
  loggedAt = performance.now();
  log.error({ room }, "The store of kept rooms failed, and games go on unsaved: %s", (error as Error).message);
}

export function roomIsMoving(): ServerError {
  return new ServerError(UNAVAILABLE, "The room is on its way to another process. Try again.");
}

/** Counts a failure of the store, and throws it as a temporary one. */
export function throwTemporary({ message }: Error): never {
  totals.stateFailures++;
  throw new ServerError(UNAVAILABLE, message);
}

/** For a change that must reach the store, however long that is down. */
export async function retryUntilDone(change: () => Promise<unknown>): Promise<void> {
  for (;;) {
    try {
      await change();
      return;
    } catch (error) {
      reportFailure(error);
      await delay(RETRY_MS, undefined, { ref: false });
    }
  }
}
