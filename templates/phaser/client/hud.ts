import type { Client } from "./join.js";

const element = (id: string) => document.getElementById(id)!;

export function showJoinForm(): void {
  element("join").hidden = false;
}

export function showStatus(text: string): void {
  element("status").textContent = text;
}

/** Keeps the HTML over the canvas up to date: the connection, the hero's figures and the chat. */
export function showHud(client: Client): void {
  showStatus("");
  client.onStatus((status, reason) => {
    if (status === "ended") showStatus(`${reason} Reload the page to play again.`);
    else showStatus(status === "reconnecting" ? "Reconnecting…" : "");
  });
  listenToChat(client);

  let shownChat: unknown;
  requestAnimationFrame(function update() {
    const { hp, params } = client.me;
    element("stats").textContent = `${client.mapName} · Health ${hp} · Gold ${params.gold}`;
    // A synced list is the same object until it changes.
    const { chat } = client.match.params;
    if (chat !== shownChat) element("lines").replaceChildren(...chat.map(chatLine));
    shownChat = chat;
    requestAnimationFrame(update);
  });
}

function chatLine({ who, text }: { who: string; text: string }): HTMLElement {
  // As text, so that no player can put HTML in another's page.
  return Object.assign(document.createElement("div"), { textContent: `${who}: ${text}` });
}

function listenToChat(client: Client): void {
  const form = element("chat");
  const field = element("say") as HTMLInputElement;
  form.hidden = false;
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") field.blur();
    if (event.key !== "Enter" || event.target === field) return;
    event.preventDefault();
    field.focus();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const text = field.value.trim();
    field.value = "";
    field.blur();
    // A line that was not taken, as in the cooldown or while reconnecting, is put back.
    const isTaken = await client.fire("say", { text }).catch(() => false);
    if (!isTaken) field.value ||= text;
  });
}
