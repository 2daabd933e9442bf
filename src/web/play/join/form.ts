import type { Game } from "../../../client/index.js";
import { byId, html, setText } from "../../dom.js";
import { showStatus } from "../hud/connection.js";
import { nameOf } from "../hud/words.js";
import { charactersOf, forgetCharacter } from "./characters.js";
import { explain, isCharacterLost, isRoomUnavailable, isUnknownGuest } from "./refusals.js";
import { type JoinChoice, type JoinPlan, restart } from "./restart.js";
import { type Listing, tokens } from "./site.js";
import { recall, remember } from "./tab-storage.js";

/** A join that the server has refused. */
export interface Refusal {
  choice: JoinChoice;
  error: Error;
}

/**
 * Asks for one of the browser's characters, or for a class and a name, until a join is accepted or the room turns out to
 * be full or ended.
 */
export function ask(listing: Listing, join: (choice: JoinChoice) => Promise<Game>, refusal?: Refusal): Promise<Game> {
  const form = byId<HTMLFormElement>("join");
  const nameField = byId<HTMLInputElement>("name");
  setText(byId("join-title"), nameOf({}, listing.name));
  setText(byId("join-about"), listing.about ?? "");
  byId("classes").append(
    ...listing.kinds.map((kind, index) => radio("kind", kind, index === 0, nameOf(listing, kind))),
  );
  byId("classes").hidden = listing.kinds.length === 1;
  nameField.value = recall("name") ?? "";
  listCharacters(listing, false);
  form.onchange = showNewcomer;
  if (refusal) showRefusal(listing, refusal);
  form.hidden = false;
  showStatus();
  // A phone's keyboard would cover the form.
  if (matchMedia("(pointer: fine)").matches) nameField.focus();

  return new Promise<Game>((resolve, reject) => {
    form.onsubmit = async (event) => {
      event.preventDefault();
      const button = form.querySelector<HTMLButtonElement>(".primary")!;
      const name = nameField.value.trim() || undefined;
      const kind = listing.kinds.length > 1 ? picked("kind") : undefined;
      const guestKey = picked("character");
      const choice = guestKey ? { guestKey } : { kind, name };
      button.disabled = true;
      remember("name", name);
      try {
        resolve(await join(choice));
      } catch (error) {
        if (isRoomUnavailable(error as Error)) return reject(error);
        showRefusal(listing, { choice, error: error as Error });
        button.disabled = false;
      }
    };
  }).finally(() => form.remove());
}

export function offerToWatch(plan: JoinPlan): void {
  byId("watch").hidden = false;
  byId("watch").onclick = () => void restart(plan);
}

function radio(name: string, value: string, checked: boolean, ...label: (string | Node)[]): HTMLElement {
  return html("label", {}, html("input", { type: "radio", name, value, checked }), ...label);
}

function picked(name: string): string | undefined {
  return (new FormData(byId<HTMLFormElement>("join")).get(name) as string | null) || undefined;
}

function listCharacters(listing: Listing, picksNew: boolean): void {
  // A token says whose character it is.
  const known = listing.hasCharacters && !tokens.has("auth") ? charactersOf(listing.name) : [];
  const options = known.map(({ guestKey, name, kind }, index) => {
    const note = html("small", {}, listing.kinds.length > 1 ? nameOf(listing, kind) : "");
    return radio("character", guestKey, index === 0 && !picksNew, html("bdi", {}, name), note);
  });
  const fresh = radio("character", "", picksNew || known.length === 0, "A new character");
  byId("characters").replaceChildren(html("legend", {}, "Play as"), ...options, fresh);
  byId("characters").hidden = known.length === 0;
  showNewcomer();
}

function showNewcomer(): void {
  byId("newcomer").hidden = picked("character") !== undefined;
}

/** A key that the server does not know stays in the list until the player says so, since the server's store may come back. */
function showRefusal(listing: Listing, { choice: { guestKey }, error }: Refusal): void {
  byId("join-error").replaceChildren(explain(error));
  if (!guestKey || !isCharacterLost(error)) return;
  listCharacters(listing, true);
  if (!isUnknownGuest(error)) return;
  const onclick = () => {
    forgetCharacter(listing.name, guestKey);
    byId("join-error").replaceChildren();
    listCharacters(listing, true);
  };
  byId("join-error").append(" ", html("button", { type: "button", onclick }, "Remove it from the list"));
}
