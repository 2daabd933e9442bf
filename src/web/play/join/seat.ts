import type { Game } from "../../../client/index.js";
import { hasPlan } from "./restart.js";
import { tokens } from "./site.js";
import { recall, remember } from "./tab-storage.js";

/** A seat is taken again only at the same address, and by the same account. */
const owner = () => `${location.pathname}${location.search}#${tokens.get("auth") ?? ""}`;

/** The resume token that this tab had before it was reloaded. */
export function savedSeat(): string | undefined {
  const saved: { owner?: string; token?: string } = JSON.parse(recall("seat") ?? "{}");
  return saved.owner === owner() ? saved.token : undefined;
}

/**
 * Keeps the seat for the page that follows this one. The token is stored only as the page goes, because a duplicated
 * tab gets a copy of the storage, and would take the player away.
 */
export function keepSeatThroughReload(game: Game): void {
  remember("seat");
  addEventListener("pagehide", () => {
    if (hasPlan()) void game.leave();
    else if (game.status !== "ended") remember("seat", JSON.stringify({ owner: owner(), token: game.resumeToken }));
  });
}
