const TIME = /^\s*(\d+(?:\.\d+)?|\.\d+)\s*(ms|s)\s*$/;
const MAX_TICKS = 2 ** 30;

/** Seconds in `0.5s` or `200 ms`; undefined for anything else. */
export function parseSeconds(text: unknown): number | undefined {
  const match = typeof text === "string" ? TIME.exec(text) : null;
  return match ? Number(match[1]) / (match[2] === "ms" ? 1000 : 1) : undefined;
}

/** Rounds up, with a small tolerance because 0.1 * 30 is 3.0000000000000004. */
export function toTicks(seconds: number, tickRate: number): number {
  const ticks = Math.ceil(seconds * tickRate - 1e-7);
  return ticks > 0 ? (ticks < MAX_TICKS ? ticks | 0 : MAX_TICKS) : 0;
}
