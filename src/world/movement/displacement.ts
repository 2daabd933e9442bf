/**
 * Whole pixels covered between two ticks at `speed` pixels a second. The sum over any split of the ticks is the
 * same, so stepping each tick, skipping ahead and a client's extrapolation all agree exactly.
 */
export function displacement(speed: number, from: number, to: number, tickRate: number): number {
  return (Math.trunc((speed * to) / tickRate) - Math.trunc((speed * from) / tickRate)) | 0;
}

/** The most ticks after `from` in which `displacement` covers less than `pixels`, at a speed above 0. */
export function ticksShortOf(pixels: number, speed: number, from: number, tickRate: number): number {
  const headStart = ((from % tickRate) * speed) % tickRate;
  return Math.max(0, ((pixels * tickRate - 1 - headStart) / speed) | 0);
}
