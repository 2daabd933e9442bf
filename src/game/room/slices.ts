import { setImmediate as nextTurn } from "node:timers/promises";

const SLICE_MS = 4;

/** Runs long work a little at a time, so that other rooms keep ticking. The first slice is run before it returns. */
export async function inSlices<T>(work: Generator<void, T>): Promise<T> {
  let sliceEnd = performance.now() + SLICE_MS;
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
    if (performance.now() <= sliceEnd) continue;
    await nextTurn();
    sliceEnd = performance.now() + SLICE_MS;
  }
}
