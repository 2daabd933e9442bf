import { connect, type Game } from "tickstate/client";
import type rules from "../game/game.js"; // `npm run dev` and `npm run build` write these types

/** The connection to the game. It predicts, reconnects and follows the player from map to map by itself. */
export type Client = Game<typeof rules>;

/** The room is named after the game's folder. */
const ROOM = "game";
/** In development Vite serves the page, and the game has a port of its own. */
const SERVER = import.meta.env.DEV
  ? `http://${location.hostname}:${import.meta.env.TICKSTATE_PORT ?? 2567}`
  : location.origin;
/** The code of the error for a guest key that no character has, as after the server's state was deleted. */
const UNKNOWN_GUEST = 4303;

/** Plays the character that this browser has under that name, or else a new one. */
export async function join(name: string): Promise<Client> {
  const slot = `guestKey:${name}`;
  const enter = (guestKey?: string) => connect<typeof rules>(SERVER, ROOM, { name, guestKey });
  const client = await enter(localStorage.getItem(slot) ?? undefined).catch((error) => {
    if (error.code !== UNKNOWN_GUEST) throw error;
    return enter();
  });
  if (client.guestKey) localStorage.setItem(slot, client.guestKey);
  // Otherwise the hero would stand there until the server gave up waiting for it.
  addEventListener("pagehide", () => void client.leave());
  return client;
}
