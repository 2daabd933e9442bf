import { createHash } from "node:crypto";
import type { Records } from "../../server/internal.js";
import { type Character, DamagedCharacter, decodeCharacter, encodeCharacter } from "./character.js";

/** A character as it was read. With a version and no character, it has been deleted or is damaged. */
export interface Entry {
  key: string;
  version: number;
  character?: Character;
  /** What is wrong with it. */
  damage?: string;
}

/** The stored characters of one game. */
export class Characters {
  constructor(
    private readonly records: Records,
    /** The name of its rooms. */
    private readonly game: string,
  ) {}

  static keyOfOwner(sub: string): string {
    return hashOf(`sub ${sub}`);
  }

  static keyOfGuest(guestKey: string): string {
    return hashOf(`guest ${guestKey}`);
  }

  async read(key: string): Promise<Entry> {
    const { version, bytes } = await this.records.read(`${this.game}/${key}`);
    try {
      return { key, version, character: isDeleted(version, bytes) ? undefined : decodeCharacter(bytes) };
    } catch (error) {
      if (!(error instanceof DamagedCharacter)) throw error;
      return { key, version, damage: error.message };
    }
  }

  /** Replaces what was read, or with undefined deletes it. False if it has been changed since. */
  write({ key, version }: Entry, character: Character | undefined): Promise<boolean> {
    return this.records.write(`${this.game}/${key}`, version, character ? encodeCharacter(character) : DELETED);
  }

  /** In no particular order, and without the deleted. */
  async *entries(): AsyncGenerator<Entry> {
    for await (const key of this.records.keys(this.game)) {
      const entry = await this.read(key.slice(this.game.length + 1));
      if (entry.character || entry.damage) yield entry;
    }
  }
}

/** Not an empty file, which is what a damaged one often is. */
const DELETED = Buffer.from("deleted\n");

function isDeleted(version: number, bytes: Buffer): boolean {
  return version === 0 || bytes.equals(DELETED);
}

function hashOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}
