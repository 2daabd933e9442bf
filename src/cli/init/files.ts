import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** What to write, by path in the new folder. */
export type Files = Map<string, string | Buffer>;

/** Writes all the files, or none if any of them, or of `alsoFree`, exists. */
export function writeNew(folder: string, files: Files, alsoFree: readonly string[] = []): void {
  const taken = [...new Set([...files.keys(), ...alsoFree])].map((path) => join(folder, path)).filter(existsSync);
  if (taken.length > 0)
    throw new Error(`Nothing was written, because these already exist: ${taken.join(", ")}. Choose another folder.`);
  for (const [path, content] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content, { flag: "wx" });
  }
}
