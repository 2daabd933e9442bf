import { $changes, type Schema } from "@colyseus/schema";

const PATCHES_BETWEEN_SWEEPS = 256;

/**
 * The encoder keeps a count of 0 for every schema object that it has ever removed, in case it is added again. For a
 * state that never adds one again, this returns a call for after each patch that forgets them now and then.
 */
export function refCountSweeper(state: Schema): () => void {
  let patches = 0;
  return () => {
    if (++patches % PATCHES_BETWEEN_SWEEPS !== 0) return;
    const counts: Record<string, number> = state[$changes]!.root!.refCount;
    for (const id of Object.keys(counts)) if (counts[id] === 0) delete counts[id];
  };
}
