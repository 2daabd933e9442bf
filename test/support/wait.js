import { setImmediate, setTimeout } from "node:timers/promises";

export const delay = setTimeout;

/** Resolves with the first truthy result of `check`. */
export async function until(check, ms = 15000) {
  const start = performance.now();
  for (;;) {
    const result = await check();
    if (result) return result;
    const waited = performance.now() - start;
    if (waited > ms) throw new Error(`Still not true after ${ms} ms: ${check}`);
    await (waited < 5 ? setImmediate() : setTimeout(5));
  }
}

export const times = (count, frame = {}) => Array.from({ length: count }, () => frame);

/** Sends frames at the tick rate, by the wall clock, as a real client does. */
export async function sendPaced(game, frames, rate = 30) {
  const start = performance.now();
  for (const [index, frame] of frames.entries()) {
    const wait = start + (index * 1000) / rate - performance.now();
    if (wait > 0) await delay(wait);
    game.send(frame);
  }
}
