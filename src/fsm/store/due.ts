/** The tick of what is never due. No clock may reach it. */
export const NEVER = 0x7fffffff;
export const LAST_TICK = NEVER - 1;

/** The first index from `from` on whose tick has come, or else `end`. */
export function nextDue(ticks: Int32Array, from: number, end: number, tick: number): number {
  let id = from;
  while (id < end && ticks[id] > tick) id++;
  return id;
}

export function assertBeforeLastTick(tick: number): void {
  if (tick >= LAST_TICK) throw new RangeError(`The clock has reached its limit of ${LAST_TICK} ticks.`);
}
