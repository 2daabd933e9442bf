import { nextTickAt } from "./colyseus/tick-timer.js";

/** While several inputs come in this time, sockets are read about once in it. Longer saves no more. */
const BATCH_MS = 1;
/** A pause must end this long before a tick, so that the inputs which came in it are read first. */
const TICK_MARGIN_MS = 1.5;
/** Windows rounds a wait up to as much as 16 ms. */
const CAN_PAUSE = process.platform !== "win32";

const neverNotified = new Int32Array(new SharedArrayBuffer(4));
let lastInputAt = -Infinity;
let isPauseDue = false;

/**
 * Waking the process for each input costs about as much as reading it, and an input is not needed until the next tick.
 * So after inputs that come close together, the process pauses, and then reads at once all that came meanwhile.
 */
export function batchReads(): void {
  const now = performance.now();
  const isFrequent = now - lastInputAt < BATCH_MS / 2;
  lastInputAt = now;
  if (!isFrequent || isPauseDue || !CAN_PAUSE) return;
  isPauseDue = true;
  setImmediate(pauseUntil, now + BATCH_MS);
}

/** A busy process gets here after `end`, and so does not pause. */
function pauseUntil(end: number): void {
  isPauseDue = false;
  const tickAt = nextTickAt();
  if (tickAt === undefined || end > tickAt - TICK_MARGIN_MS) return;
  const ms = end - performance.now();
  // A timer would leave the event loop to wake for each socket.
  if (ms > 0) Atomics.wait(neverNotified, 0, 0, ms);
}
