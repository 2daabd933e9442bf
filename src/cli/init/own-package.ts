import { execSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { shipped } from "../paths.js";

/** npm packs these whether or not `files` lists them. */
const ALWAYS_PACKED = ["README.md", "LICENSE"];

/** A tarball of the package that is running, whether that is a checkout or an install. */
export function packOwnPackage(): { name: string; bytes: Buffer } {
  const manifest = JSON.parse(readFileSync(shipped("package.json"), "utf8"));
  const copy = mkdtempSync(join(tmpdir(), "tickstate-"));
  try {
    // Packing in place would run `prepare`, which needs the sources and deletes the running `dist`.
    writeFileSync(join(copy, "package.json"), JSON.stringify({ ...manifest, scripts: undefined }, null, 2));
    for (const path of [...manifest.files, ...ALWAYS_PACKED])
      if (existsSync(shipped(path))) cpSync(shipped(path), join(copy, path), { recursive: true });
    npmPack(copy);
    const name = readdirSync(copy).find((file) => file.endsWith(".tgz"))!;
    return { name, bytes: readFileSync(join(copy, name)) };
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

function npmPack(cwd: string): void {
  try {
    // Through a shell, since npm is a script on Windows. The flags override the user's settings.
    execSync("npm pack --pack-destination=. --dry-run=false --loglevel=error --no-update-notifier", {
      cwd,
      stdio: "pipe",
    });
  } catch (error) {
    const cause = (error as Error).message.trim();
    throw new Error(`Nothing was written, because npm could not pack Tickstate for the project. ${cause}`, {
      cause: error,
    });
  }
}
