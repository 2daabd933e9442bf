import { randomBytes } from "node:crypto";
import { type Client, ServerError } from "@colyseus/core";
import { TravelCode } from "../../protocol/internal.js";
import { admitGuest, type Provenance } from "../../server/internal.js";
import type { Rules, Seating } from "../../world/index.js";
import { kindsOf } from "../../world/internal.js";
import { Characters } from "./characters.js";
import type { Site } from "./directory.js";

/** Someone on the way into a room. It is plain data, so that one room can pass it to another. */
export interface Visitor {
  auth: unknown;
  seating: Seating;
  provenance: Provenance;
  /** Absent for a player who is no character. */
  identity?: Identity;
  /** Where one that is no character is going; or where a character is going although its record says otherwise. */
  to?: Site & { at?: string };
}

export interface Identity {
  key: string;
  login: string;
  /** Whether it may take the character from an earlier login, and make it if there is none. */
  isNewLogin: boolean;
  owner?: string;
  /** Only for a guest that has just been made. */
  guestKey?: string;
}

export function hasCharacters({ data, machines }: Rules): boolean {
  return kindsOf(data, "player").some(([index]) => machines[index].model.saved);
}

/** The machine of a class, or of the first if there is no such class. */
export function classOf({ data, machines }: Rules, name: string | undefined) {
  const classes = kindsOf(data, "player");
  const [index, kind] = classes.find(([, kind]) => kind.name === name) ?? classes[0];
  return { name: kind.name, model: machines[index].model };
}

/** Whose character a joining client plays. Undefined if it has none, and has chosen a class that makes none. */
export async function identify(
  client: Client,
  { guestKey, continues }: Record<string, unknown>,
  makesCharacter: boolean,
  characters: Characters,
): Promise<Identity | undefined> {
  const isNewLogin = typeof continues !== "string";
  const visit = { isNewLogin, login: isNewLogin ? secret(9) : continues };
  const { sub } = Object(client.auth);
  if (typeof sub === "string" || typeof sub === "number") {
    const key = Characters.keyOfOwner(String(sub));
    const { character, damage } = makesCharacter ? {} : await characters.read(key);
    return makesCharacter || character || damage ? { key, owner: String(sub), ...visit } : undefined;
  }
  if (guestKey !== undefined && guestKey !== null) {
    const key = Characters.keyOfGuest(String(guestKey));
    const { character, damage } = await characters.read(key);
    if (character || damage) return { key, ...visit };
    throw new ServerError(
      TravelCode.UnknownGuest,
      "No character has this guest key. Join without it to make a new one.",
    );
  }
  if (!makesCharacter) return undefined;
  admitGuest(client);
  const made = secret(24);
  return { key: Characters.keyOfGuest(made), guestKey: made, isNewLogin: true, login: secret(9) };
}

function secret(bytes: number): string {
  return randomBytes(bytes).toString("base64url");
}
