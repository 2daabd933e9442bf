import type { Game } from "../../../client/index.js";
import { byId, html, setText } from "../../dom.js";
import { planFor, restart } from "../join/restart.js";
import { addressOf, type Site } from "../join/site.js";
import { nameOf } from "./words.js";

/** How to play, a way to join as someone else, and the server's other games. */
export function offerMenu({ games }: Site, game: Game): void {
  const current = game.room.name;
  const link = (name: string) => {
    const href = addressOf({ game: name }).href + location.hash;
    return html("a", { href, ariaCurrent: name === current ? "page" : null }, nameOf({}, name));
  };
  setText(byId("menu-title"), nameOf({}, current));
  setText(byId("about"), game.info.about ?? "");
  if (games.length > 1) byId("games").append("Games:", ...games.map(link));

  const hasClasses = game.kinds.filter(({ role }) => role === "player").length > 1;
  const change = byId("change");
  const asOther = `Join again with another name${hasClasses ? " or class" : ""}`;
  const asPlayer = game.guestKey ? "Play another character, or a new one" : asOther;
  setText(change, game.isSpectator ? "Play" : asPlayer);
  // A room closes when its last player leaves, so a lone player does not ask for the same room.
  const room = () =>
    game.players.size > Number(!game.isSpectator) && !game.info.isPrivate ? game.room.roomId : undefined;
  change.onclick = () => void restart({ ...planFor(game), room: room(), choice: "ask" });
  byId("open-menu").onclick = () => byId<HTMLDialogElement>("menu").showModal();
}
