import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const ARENA = join(ROOT, "rooms/arena");
export const fixture = (name) => join(ROOT, "test/fixtures", name);

const scratch = mkdtempSync(join(tmpdir(), "tickstate-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** Writes files into a folder, a new one by default. A function edits what is there. */
export function write(files, folder = mkdtempSync(join(scratch, "t"))) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    const old = typeof content === "function" ? readFileSync(path, "utf8") : undefined;
    const text = old === undefined ? content : content(old);
    if (text === old) throw new Error(`The edit of ${name} changed nothing.`);
    writeFileSync(path, text);
  }
  return folder;
}

/** A copy of a game folder, with edits. */
export function gameWith(source, files = {}, name = basename(source)) {
  const folder = join(write({}), name);
  cpSync(source, folder, { recursive: true });
  return write(files, folder);
}

export const arenaWith = (files, name) => gameWith(ARENA, files, name);

/** The path of a program that a suite needs. Without it the suite is skipped, except in CI. */
export function need(suite, aptPackage, ...names) {
  const paths = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const found = paths.find((path) => existsSync(path));
  if (found) return found;
  const advice = `${names[0]} is not on the PATH. Install it, for example with: apt-get install ${aptPackage}`;
  if (process.env.CI) throw new Error(advice);
  console.log(`    Skipped: ${advice}`);
  suite.skip();
}
