import { setTimeout as delay } from "node:timers/promises";
import { matchMaker, type MatchMakerDriver, type Presence } from "@colyseus/core";

const MAX_WAIT_MS = 200;

const briefly = <T>(command: Promise<T> | T, otherwise: T) => Promise.race([command, delay(MAX_WAIT_MS, otherwise)]);

/**
 * Colyseus waits for Redis before it calls a room's `onDispose`, and before it closes any room at shutdown. This bounds
 * those waits. The commands stay queued, and are sent if Redis returns.
 */
export function boundClosingWaits(presence: Presence, driver: Required<Pick<MatchMakerDriver, Closing>>): void {
  const [remove, cleanup] = [driver.remove.bind(driver), driver.cleanup.bind(driver)];
  const hdel = presence.hdel.bind(presence);
  driver.remove = (roomId) => briefly(remove(roomId), false);
  driver.cleanup = (processId) => briefly(cleanup(processId), undefined);
  // Rooms call `hdel` too and need its real result, so it is bounded only at shutdown.
  presence.hdel = (key, field) =>
    matchMaker.state === matchMaker.MatchMakerState.SHUTTING_DOWN ? briefly(hdel(key, field), false) : hdel(key, field);
}

type Closing = "remove" | "cleanup";
