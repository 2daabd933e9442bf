import type { Game } from "../../client/index.js";
import { byId, html, setText } from "../dom.js";
import { showStatus } from "./hud.js";

/** What the server tells of a game before it is joined. */
export interface Listing {
  /** The classes of players. */
  kinds: string[];
  world: string;
  match?: boolean;
}

type Enter = (options: { kind?: string; name?: string }) => Promise<Game>;

/** Asks for a class and a name until a join is accepted. A game with nothing to choose and no match starts at once. */
export function join(game: string, { kinds, world, match }: Listing, enter: Enter): Promise<Game> {
  if (kinds.length === 1 && !match && world !== "none") return enter({});

  const form = byId<HTMLFormElement>("join");
  const choice = (kind: string, index: number) =>
    html("label", {}, html("input", { type: "radio", name: "kind", value: kind, checked: index === 0 }), kind);
  setText(byId("join-title"), game);
  byId("classes").append(...kinds.map(choice));
  byId("classes").hidden = kinds.length === 1;
  form.hidden = false;
  showStatus();
  byId("name").focus();

  return new Promise((resolve) => {
    form.onsubmit = async (event) => {
      event.preventDefault();
      const answers = new FormData(form);
      const button = form.querySelector("button")!;
      button.disabled = true;
      try {
        const name = (answers.get("name") as string).trim();
        resolve(await enter({ kind: answers.get("kind") as string, ...(name && { name }) }));
        form.remove();
      } catch (error) {
        setText(byId("join-error"), `Cannot join: ${(error as Error).message}`);
        button.disabled = false;
      }
    };
  });
}
