import assert from "node:assert/strict";
import { cpSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { ROOT, write } from "./files.js";
import { run } from "./processes.js";

export async function succeed(folder, command, ...args) {
  // Installs and builds would starve the tests that run in real time beside them.
  const { code, stdout, output } = await run("nice", ["-n", "5", command, ...args], { cwd: folder, timeout: 380000 });
  assert.equal(code, 0, output);
  return stdout;
}

let packed;
/** Packs a copy with no `prepare`, which would delete the `dist` that other tests are using. The git install runs it. */
export async function tarball() {
  if (!packed) {
    const copy = write({});
    cpSync(ROOT, copy, { recursive: true, filter: (path) => !["node_modules", ".git"].includes(basename(path)) });
    await succeed(copy, "npm", "pkg", "delete", "scripts.prepare");
    await succeed(copy, "npm", "pack", "--pack-destination", (packed = write({})));
  }
  return join(packed, readdirSync(packed)[0]);
}
