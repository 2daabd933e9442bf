/**
 * The type of the message that tells the clients of a hand-written room that the inspector has paused it (`true`) or
 * resumed it (`false`). The SDK does not warn of an unheard message whose type starts with two underscores.
 */
export const PAUSE_MESSAGE = "__tickstate:paused";

/** True during one tick of a paused room, in which every pacer gives exactly one frame. */
export let isSingleStep = false;

export function asSingleStep(tick: () => void): void {
  isSingleStep = true;
  try {
    tick();
  } finally {
    isSingleStep = false;
  }
}
