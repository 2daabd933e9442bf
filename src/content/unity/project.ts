import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

/** The search ends after this many files and folders, in case the controller lies in a home folder. */
const MAX_ENTRIES = 500_000;
const GUID = /^guid: (\w+)/m;

/** Finds assets by the guids in their `.meta` files: in the controller's folder, and then in its package or project. */
export class Project {
  private readonly paths = new Map<string, string>();
  private readonly metas: Generator<string>;

  constructor(controller: string) {
    const folder = dirname(resolve(controller));
    this.metas = metasIn([folder, ...foldersOfProject(folder)]);
  }

  /** The path of the asset with this guid. The search stops as soon as it is found. */
  find(guid: string): string | undefined {
    while (!this.paths.has(guid)) {
      const { value: meta, done } = this.metas.next();
      if (done) break;
      const found = GUID.exec(readIfThere(meta))?.[1];
      if (found && !this.paths.has(found)) this.paths.set(found, meta.slice(0, -".meta".length));
    }
    return this.paths.get(guid);
  }
}

/** A file's text, or "" if it cannot be read. Its clip then counts as missing. */
export function readIfThere(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

/**
 * Nearest first. A folder with a `.meta` is part of something larger, such as a package. A project may have a further
 * Assets folder inside, so each one above counts.
 */
function foldersOfProject(folder: string): string[] {
  const parent = dirname(folder);
  if (parent === folder) return [];
  const here = ["Assets", "Packages"].includes(basename(folder)) ? ["Assets", "Packages", "Library/PackageCache"] : [];
  const round = existsSync(`${folder}.meta`) ? [parent] : [];
  return [...round, ...here.map((name) => join(parent, name)), ...foldersOfProject(parent)];
}

function* metasIn(roots: string[]): Generator<string> {
  const seen = new Set<string>();
  const waiting = roots.toReversed();
  for (let count = 0; waiting.length > 0 && count < MAX_ENTRIES;) {
    const folder = waiting.pop()!;
    for (const entry of entriesOnce(folder, seen)) {
      count++;
      if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
      if (entry.isDirectory() || entry.isSymbolicLink()) waiting.push(join(folder, entry.name));
      else if (entry.isFile() && entry.name.endsWith(".meta")) yield join(folder, entry.name);
    }
  }
}

/** Links may lead to one folder by several paths, or in a circle. */
function entriesOnce(folder: string, seen: Set<string>) {
  try {
    const real = realpathSync.native(folder);
    if (seen.has(real)) return [];
    seen.add(real);
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
