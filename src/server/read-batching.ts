import { nextTickAt } from "./colyseus/tick-timer.js";

/** While inputs are frequent, sockets are read about once in this time. */
const BATCH_MS = 3;
/** A pause is itself a waking, so it would cost more than it saves with fewer inputs than this in that time. */
const LEAST_INPUTS = 4;
/** A pause ends this long before a tick, so that the inputs which came in it are read first. */
const TICK_MARGIN_MS = 2;
/** Node may accept only one connection in each turn of its event loop, so there is no pause for this long after one. */
const AFTER_CONNECTION_MS = 20;
/** Windows rounds a wait up to as much as 16 ms. */
const CAN_PAUSE = process.platform !== "win32";

const neverNotified = new Int32Array(new SharedArrayBuffer(4));
let batchEnd = -Infinity;
let inputs = 0;
let connectedAt = -Infinity;

export function noteConnection(): void {
  connectedAt = performance.now();
}

/**
 * Call for each input. Waking the process for one costs about as much as reading it, and it is not needed until the next
 * tick. So after several that come close together, the process pauses, and then reads at once all that came meanwhile.
 */
export function batchReads(): void {
  const now = performance.now();
  if (now >= batchEnd) {
    batchEnd = now + BATCH_MS;
    inputs = 0;
  }
  if (++inputs === LEAST_INPUTS && CAN_PAUSE) setImmediate(pauseUntil, batchEnd);
}

/** A busy process gets here after `end`, and so does not pause. */
function pauseUntil(end: number): void {
  const tickAt = nextTickAt();
  const now = performance.now();
  if (tickAt === undefined || now < connectedAt + AFTER_CONNECTION_MS) return;
  const ms = Math.min(end, tickAt - TICK_MARGIN_MS) - now;
  // A timer would leave the event loop to wake for each socket.
  if (ms > 0) Atomics.wait(neverNotified, 0, 0, ms);
}
