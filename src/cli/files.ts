import { readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { findRoomFile, readModule, readModuleOf, type Sources } from "../content/internal.js";

export const TEST_FILE = /\.test\.(ya?ml|json)$/i;
const FOLDERS_UP = 3;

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

/** The code that a file's machines may use: `--module`, or that of the game whose folder the file is in. */
export async function codeFor(file: string, module: string | undefined, sources: Sources) {
  if (module !== undefined) return readModule(module, sources);
  for (let up = 0, folder = dirname(file); up < FOLDERS_UP; up++, folder = join(folder, "..")) {
    const roomFile = findRoomFile(folder);
    if (roomFile) return readModuleOf(roomFile, sources);
  }
  return undefined;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
