/* The guest characters of this browser. Each is an item of its own, so that no tab can overwrite what another has added. */
import type { Game } from "../../../client/index.js";
import { toast } from "../hud/toast.js";
import { recall, remember } from "./tab-storage.js";

export interface KnownCharacter {
  guestKey: string;
  name: string;
  kind: string;
  playedAt: number;
}

const prefixOf = (game: string) => `tickstate-character:${game}:`;

/** The one that was played last comes first. */
export function charactersOf(game: string): KnownCharacter[] {
  const prefix = prefixOf(game);
  try {
    return Object.keys(localStorage)
      .filter((item) => item.startsWith(prefix))
      .map((item) => read(item, item.slice(prefix.length)))
      .sort((a, b) => b.playedAt - a.playedAt);
  } catch {
    return [];
  }
}

/** The key is in the item's name, so a value that cannot be read loses nothing. */
function read(item: string, guestKey: string): KnownCharacter {
  try {
    const { name, kind, playedAt } = JSON.parse(localStorage.getItem(item)!);
    return { guestKey, name: String(name), kind: String(kind), playedAt: Number(playedAt) };
  } catch {
    return { guestKey, name: "A character", kind: "", playedAt: 0 };
  }
}

/** The key of the character that this tab played before it was reloaded. */
export function tabCharacter(game: string): string | undefined {
  return recall(`character:${game}`);
}

export function rememberCharacter({ guestKey, room, me }: Game): void {
  remember(`character:${room.name}`, guestKey);
  if (guestKey === undefined) return;
  try {
    const known = { name: me.name, kind: me.kind, playedAt: Date.now() };
    localStorage.setItem(prefixOf(room.name) + guestKey, JSON.stringify(known));
  } catch {
    toast("This browser stores nothing, so you cannot come back to this character.");
  }
}

export function forgetCharacter(game: string, guestKey: string): void {
  localStorage.removeItem(prefixOf(game) + guestKey);
}
