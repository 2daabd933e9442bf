import type { Move } from "../play/play.js";

/** Gives the moves that are needed, which may be only the first of these, or undefined if they no longer show it. */
export type Trial = (moves: Move[]) => Promise<Move[] | undefined>;

const ticksOf = (moves: Move[]) => moves.reduce((sum, { ticks }) => sum + ticks, 0);

/** Takes out whatever moves, commands, frames and ticks it can, until nothing more goes or `isSpent`. */
export async function shrink(start: Move[], trial: Trial, isSpent: () => boolean): Promise<Move[]> {
  let moves = start;
  let hasShrunk = true;
  /** Tries these in place of `count` moves. */
  const replace = async (at: number, count: number, ...others: Move[]) => {
    const kept = isSpent() ? undefined : await trial(moves.toSpliced(at, count, ...others));
    if (kept) [moves, hasShrunk] = [kept, true];
    return kept !== undefined;
  };

  while (hasShrunk && !isSpent()) {
    hasShrunk = false;
    // The first move seats the players, so it stays.
    for (let size = moves.length >> 1; size >= 1; size >>= 1) {
      for (let at = moves.length - size; at >= 1 && !isSpent(); at = Math.min(at, moves.length) - size) {
        const part = moves.slice(at, at + size);
        if ((await replace(at, size)) || size === 1) continue;
        // Time may have to pass, whatever is done in it.
        await replace(at, size, { commands: [], frames: {}, ticks: ticksOf(part) });
      }
    }
    for (let at = 0; at < moves.length && !isSpent(); at++) {
      const change = (changed: Partial<Move>) => replace(at, 1, { ...moves[at], ...changed });
      for (let i = moves[at].commands.length - 1; i >= 0 && at < moves.length; i--)
        if (i < moves[at].commands.length) await change({ commands: moves[at].commands.toSpliced(i, 1) });
      if (Object.keys(moves[at]?.frames ?? {}).length > 0) await change({ frames: {} });
      if (moves[at]?.ticks > 1 && (await change({ ticks: 1 }))) continue;
      while (moves[at]?.ticks > 2 && (await change({ ticks: Math.ceil(moves[at].ticks / 2) })));
    }
  }
  return moves;
}
