import type { Server } from "node:http";

/** A pause is itself a waking, so it would cost more than it saves with fewer inputs than this in a batch. */
const MIN_INPUTS = 4;
/** A pause ends this long before a tick, so that its inputs are read first. Node's timers fire up to 2 ms early. */
const TICK_MARGIN_MS = 3;
/** Node may accept only one connection in each turn of its event loop, so there is no pause for this long after one. */
const AFTER_CONNECTION_MS = 20;
/** Windows rounds a wait up to as much as 16 ms. */
const CAN_PAUSE = process.platform !== "win32";

const neverNotified = new Int32Array(new SharedArrayBuffer(4));

/**
 * Waking the process for each input costs CPU, and no input is needed until the next tick. So once
 * several have come within `batchMs`, the process pauses for the rest of that time, and then reads all that came meanwhile.
 * Returns the function to call for each input.
 */
export function batchReads(http: Server, batchMs: number, nextTickAt: () => number | undefined): () => void {
  if (batchMs === 0 || !CAN_PAUSE) return () => {};
  let batchEnd = -Infinity;
  let inputs = 0;
  let connectedAt = -Infinity;
  http.on("connection", () => (connectedAt = performance.now()));

  const pauseUntil = (end: number) => {
    const tickAt = nextTickAt();
    const now = performance.now();
    if (tickAt === undefined || now < connectedAt + AFTER_CONNECTION_MS) return;
    const ms = Math.min(batchMs, end - now, tickAt - TICK_MARGIN_MS - now);
    // A timer would leave the event loop to wake for each socket.
    if (ms > 0) Atomics.wait(neverNotified, 0, 0, ms);
  };
  return () => {
    const now = performance.now();
    if (now >= batchEnd) {
      batchEnd = now + batchMs;
      inputs = 0;
    }
    if (++inputs === MIN_INPUTS) setImmediate(pauseUntil, batchEnd);
  };
}
