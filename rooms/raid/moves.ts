// Shared code runs on the server and on each client, which predicts with it. So it reads nothing but its own entity.
import type { Action } from "tickstate/fsm";
import type { Actor } from "tickstate/world";

/** Less than any wall is thick, so that a dash cannot skip one. */
const STRIDE = 8;

export const actions: Record<string, Action> = {
  /** Goes this many pixels ahead at once, past enemies and over gaps, and stops at a wall or a shut door. */
  dash: {
    takes: "number",
    run(self, length: number) {
      const hero: Actor = self.owner;
      for (let gone = 0; gone < length; gone += STRIDE) {
        if (!hero.place(hero.x + hero.facing * STRIDE, hero.y)) break;
      }
    },
  },
};
