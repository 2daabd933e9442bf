/** A join takes about a millisecond at each of its steps. */
const MAX_PER_TURN = 8;
/** With more waiting than this, the oldest is run at once, so that a flood costs time and not memory. */
const MAX_WAITING = 1024;

/** Returns a function that runs work in order, a few in each turn of the event loop, so that rooms tick in between. */
export function joinThrottle(): (work: () => void) => void {
  const waiting: (() => void)[] = [];
  let passed = 0;

  const pass = () => {
    if (passed++ === 0) setImmediate(nextTurn);
    waiting.shift()!();
  };
  const nextTurn = () => {
    passed = 0;
    while (passed < MAX_PER_TURN && waiting.length > 0) pass();
  };
  return (work) => {
    waiting.push(work);
    if (passed < MAX_PER_TURN || waiting.length > MAX_WAITING) pass();
  };
}
