import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { quote } from "../../fsm/internal.js";
import { type Character, Characters, type Entry } from "../../game/internal.js";
import { openRecords, openStore, SET_ASIDE, isRedisUrl } from "../../server/internal.js";
import { roomNameMistake } from "../../content/internal.js";
import { STATE_FOLDER } from "../../server/limits.js";

export const ID = /^[\da-f]{32}(-\d+)?$/;

export interface StoreOptions {
  state?: string;
  redis?: string;
  force?: boolean;
}

/** A game's characters, as an operator reaches them. Each change is the same compare-and-set that a server makes. */
export class StoredCharacters {
  private constructor(
    readonly all: Characters,
    private readonly location: string,
    private readonly mayForce: boolean,
  ) {}

  /** `game` is its folder, or the name of its rooms. */
  static async use(
    game: string,
    options: StoreOptions,
    work: (stored: StoredCharacters) => Promise<void>,
  ): Promise<void> {
    const location = options.state ?? options.redis ?? STATE_FOLDER;
    const name = basename(resolve(game));
    const mistake = roomNameMistake(name);
    if (mistake) throw new Error(mistake.message);
    if (!isRedisUrl(location) && !existsSync(location))
      throw new Error(
        `There is no store at ${location.replace(/:\/\/.*/, "://…")}. Give the --state that the server has.`,
      );
    const records = await openRecords(location, "characters");
    try {
      await work(new StoredCharacters(new Characters(records, name), location, options.force ?? false));
    } finally {
      records.close();
    }
  }

  /** By its id, its owner, or its name if no other has that. */
  async find(who: string): Promise<Entry> {
    for (const key of [...(ID.test(who) ? [who] : []), Characters.keyOfOwner(who)]) {
      const entry = await this.all.read(key);
      if (entry.character || entry.damage) return entry;
    }
    const named: Entry[] = [];
    for await (const entry of this.all.entries()) if (entry.character?.name === who) named.push(entry);
    if (named.length === 0) throw new Error(`No character has the id, owner or name ${quote(who)}.`);
    if (named.length > 1)
      throw new Error(`${named.length} characters are named ${quote(who)}. Give the id, from the list.`);
    return named[0];
  }

  /** With undefined, it is deleted. One that a room has is refused, since the room would write over it. */
  async replace(entry: Entry, character: Character | undefined): Promise<void> {
    const room = entry.character?.room;
    if (room !== undefined && !(this.mayForce && (await this.isAbandoned(room))))
      throw new Error(`It is in play in room ${room}, and has not been changed. Try again when it has logged out.`);
    if (!(await this.all.write(entry, character && { ...character, room: undefined })))
      throw new Error("It was logged in or changed meanwhile. Look at it, and try again.");
  }

  private async isAbandoned(room: string): Promise<boolean> {
    const store = await openStore(this.location);
    try {
      return [undefined, SET_ASIDE].includes(await store.ownerOf(room));
    } finally {
      store.close();
    }
  }
}
