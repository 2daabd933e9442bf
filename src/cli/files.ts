import { readdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { findRoomFile, type GameScope, readCode, readScope, type Sources } from "../content/internal.js";

export const TEST_FILE = /\.test\.(ya?ml|jsonc?)$/i;

export function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** The files under a folder whose names match, apart from hidden ones and packages. */
export function filesIn(folder: string, pattern: RegExp): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? filesIn(path, pattern) : pattern.test(entry.name) ? [path] : [];
    });
}

/**
 * What a file's machines can name: the code and match of the game whose folder it is in, or those of `--module`.
 * Undefined if they cannot be read.
 */
export async function scopeFor(file: string, module: string | undefined, sources: Sources) {
  if (module !== undefined) return sources.once(`flag ${module}`, () => scopeOfFlag(module, sources));
  const roomFile = roomFileAbove(file);
  return roomFile === undefined
    ? ({} as GameScope)
    : sources.once(`scope ${roomFile}`, () => readScope(roomFile, sources));
}

/** `--module` names a module, or a game's folder for all its code. */
export function scopeOfFlag(module: string, sources: Sources): Promise<GameScope | undefined> {
  const roomFile = isFolder(module) ? findRoomFile(module) : undefined;
  return roomFile ? readScope(roomFile, sources) : readCode({ module: { path: module } }, sources);
}

/** The room file of the nearest game whose folder the file is in. */
export function roomFileAbove(file: string): string | undefined {
  for (let folder = dirname(file); ; folder = join(folder, "..")) {
    const roomFile = findRoomFile(folder);
    if (roomFile || resolve(folder) === resolve(folder, "..")) return roomFile;
  }
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
