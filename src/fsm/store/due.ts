/** The tick of what is never due. No clock may reach it. */
export const NEVER = 0x7fffffff;
export const LAST_TICK = NEVER - 1;

/** The first index from `from` on whose tick has come, or else `end`. */
export function nextDue(ticks: Int32Array, from: number, end: number, tick: number): number {
  let id = from;
  // Four at a time: the AND of the differences is negative only if all four are.
  while (
    id + 3 < end &&
    ((tick - ticks[id]) & (tick - ticks[id + 1]) & (tick - ticks[id + 2]) & (tick - ticks[id + 3])) < 0
  ) {
    id += 4;
  }
  while (id < end && ticks[id] > tick) id++;
  return id;
}

export function assertBeforeLastTick(tick: number): void {
  if (tick >= LAST_TICK) throw new RangeError(`The clock has reached its limit of ${LAST_TICK} ticks.`);
}
