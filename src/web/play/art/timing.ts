/** The frame that is shown `ms` into an animation, and the time until the next. */
export function frameAt(durations: number[], ms: number, once = false): { index: number; leftMs: number } {
  const total = durations.reduce((sum, duration) => sum + duration, 0);
  if (durations.length === 1 || (once && ms >= total)) return { index: durations.length - 1, leftMs: Infinity };
  let [index, end] = [0, durations[0]];
  while (end <= ms % total && index < durations.length - 1) end += durations[++index];
  return { index, leftMs: end - (ms % total) };
}
