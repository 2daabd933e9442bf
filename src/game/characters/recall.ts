import type { Characters, Entry } from "./characters.js";

/** The rooms of a server or a cluster, as a login sees them. */
export interface Holders {
  /** `gone` only for a room that has ended, and so has stored all its departures. */
  stateOf(room: string): Promise<"gone" | "set aside" | "kept">;
  /** Has the room give the character back. It may reject, or do nothing while the room is between processes. */
  release(room: string, key: string, epoch: number): Promise<void>;
}

export class RoomSetAside extends Error {}

/** One attempt to have a character given back by the room that has it. Read it again afterwards. */
export async function recall(entry: Entry, characters: Characters, holders: Holders): Promise<void> {
  const character = entry.character!;
  const state = await holders.stateOf(character.room!);
  if (state === "set aside") throw new RoomSetAside(character.room);
  // Had it come in, the room would have stored it before ending, and the write would fail.
  if (state === "gone") await characters.write(entry, { ...character, room: undefined });
  else await holders.release(character.room!, entry.key, character.epoch);
}
