// What one client sees, by the same rules as in the arena.
import { StateView } from "@colyseus/schema";
import { VIEW_MARGIN } from "../../src/world/internal.js";
import type { Arena } from "./arena.js";
import type { Fighter } from "./fighter.js";
import type { Player } from "./player.js";
import { PATCH_EVERY, TICK_RATE } from "./settings.js";

const HALF_VIEW = 800;
/** A view is refilled this often, or as soon as its player has moved `FAR_MOVE` pixels. */
const PATCHES_A_REFILL = Math.ceil((0.4 * TICK_RATE) / PATCH_EVERY);
const FAR_MOVE = 128;

export class Viewer {
  readonly view = new StateView();
  readonly seen = new Set<Fighter>();
  private filledAtX = -Infinity;

  constructor(
    private readonly arena: Arena,
    readonly player: Player,
    /** Viewers start at different counts, so that their refills are spread over the patches. */
    private patches: number,
  ) {}

  update(): void {
    const { view } = this;
    const { x } = this.player;
    if (++this.patches % PATCHES_A_REFILL === 0 || Math.abs(x - this.filledAtX) > FAR_MOVE) this.refill(x);
    for (const { x: shotX, synced } of this.arena.flights) {
      const isNear = Math.abs(shotX - x) <= HALF_VIEW;
      if (isNear === view.has(synced)) continue;
      if (isNear) view.add(synced);
      else view.remove(synced);
    }
  }

  private refill(x: number): void {
    const { arena, view, seen } = this;
    this.filledAtX = x;
    for (const other of seen) {
      if (Math.abs(other.x - x) <= HALF_VIEW + VIEW_MARGIN) continue;
      seen.delete(other);
      view.remove(other.synced);
    }
    const show = (other: Fighter) => {
      if (seen.has(other)) return;
      seen.add(other);
      view.add(other.synced);
    };
    arena.near(x, HALF_VIEW, show);
    for (const other of arena.players) if (Math.abs(other.x - x) <= HALF_VIEW) show(other);
  }
}
