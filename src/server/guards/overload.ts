import { EventEmitter } from "node:events";
import type { Server } from "node:http";
import type { Room } from "@colyseus/core";
import { postponeTick } from "../colyseus/private/tick-timer.js";
import { log } from "../log.js";
import { status, totals } from "../metrics.js";
import { postponeTurn } from "../ticks/timer.js";
import { SERVER_IS_FULL } from "../limits.js";

export const OVERLOADED = `${SERVER_IS_FULL}: it is too busy to take more players now. Try again shortly.`;

export const overloadEvents = new EventEmitter<{ change: [] }>();

const SAMPLE_MS = 500;
/** If ticks took less of a sample than this, something else stalled them, such as a room being built. */
const MIN_SHARE_IN_TICKS = 1 / 3;

export interface Sample {
  ms: number;
  msInTicks: number;
  droppedTicks: number;
}

/**
 * Returns a function that takes each sample and says whether the process is overloaded. That starts after `seconds` of
 * dropping ticks, and ends after as long without. A stall is one sample however long it lasts.
 */
export function overloadDetector(seconds: number): (sample: Sample) => boolean {
  const maxLevel = Math.max(2, Math.ceil((seconds * 1000) / SAMPLE_MS));
  let level = 0;
  let overloaded = false;
  return ({ ms, msInTicks, droppedTicks }) => {
    const isBehind = droppedTicks > 0 && msInTicks >= ms * MIN_SHARE_IN_TICKS;
    level = isBehind ? Math.min(maxLevel, level + 1) : Math.max(0, level - 1);
    if (level === maxLevel) overloaded = true;
    if (level === 0) overloaded = false;
    return overloaded;
  };
}

/** Keeps `status.overloaded` up to date while the server listens. With 0 seconds, it is never set. */
export function watchOverload(http: Server, rooms: Set<Room>, seconds: number): void {
  leaveTimeForConnections(http, rooms);
  if (seconds === 0) return;
  const detect = overloadDetector(seconds);
  const read = () => ({ at: performance.now(), ...totals });
  let last = read();
  const timer = setInterval(() => {
    const now = read();
    const overloaded = detect({
      ms: now.at - last.at,
      msInTicks: now.tickMs - last.tickMs,
      droppedTicks: now.droppedTicks - last.droppedTicks,
    });
    last = now;
    if (overloaded === status.overloaded) return;
    status.overloaded = overloaded;
    overloadEvents.emit("change");
    if (overloaded) log.warn("Ticks are being dropped, so this process takes no new players.");
    else log.info("Ticks are on time again, so this process takes new players.");
  }, SAMPLE_MS).unref();
  http.once("close", () => {
    clearInterval(timer);
    status.overloaded = false;
  });
}

/**
 * Node may accept only one connection in each turn of its event loop, and rooms that are behind make every turn long.
 * So a connection that follows dropped ticks postpones the next tick, which leaves time to accept the waiting ones.
 */
function leaveTimeForConnections(http: Server, rooms: Set<Room>): void {
  let droppedTicks = totals.droppedTicks;
  http.on("connection", () => {
    if (droppedTicks === totals.droppedTicks) return;
    droppedTicks = totals.droppedTicks;
    postponeTurn();
    for (const room of rooms) postponeTick(room);
  });
}
