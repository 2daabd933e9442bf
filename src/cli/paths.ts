import { existsSync, readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** The folders under templates/, each of which is a whole npm project. */
export const PROJECT_TEMPLATES = ["phaser"];

/** A file that ships in the package. */
export function shipped(path: string): string {
  return fileURLToPath(new URL(`../../../${path}`, import.meta.url));
}

/** The names of the whole games under rooms/, the arena first. */
export function shippedGames(): string[] {
  const isGame = (name: string) => existsSync(shipped(`rooms/${name}/room.yaml`));
  const others = readdirSync(shipped("rooms")).filter((name) => !["arena", "starter"].includes(name) && isGame(name));
  return ["arena", ...others.sort()];
}

/** The current folder if it is a game, and else the shipped games. */
export async function defaultGames(): Promise<string[]> {
  // The commands that read no game need not wait for this import.
  const { findRoomFile } = await import("../content/internal.js");
  return findRoomFile(".") ? ["."] : shippedGames().map((name) => shipped(`rooms/${name}`));
}
