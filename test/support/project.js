import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { ROOT, write } from "./files.js";

/** A folder in which `tickstate` and Colyseus can be imported, as in a user's project. */
export function project(files) {
  const folder = write({ "package.json": '{ "type": "module" }', ...files });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules/tickstate"), "junction");
  for (const scope of ["@colyseus", "@types"])
    symlinkSync(join(ROOT, "node_modules", scope), join(folder, "node_modules", scope), "junction");
  return folder;
}

const OPTIONS = ["--ignoreConfig", "--noEmit", "--strict", "--module", "nodenext", "--target", "es2023"];

/** Runs a package's compiler in a folder, and gives what it prints. The default is TypeScript 7, as in the build. */
export function tsc(folder, args, compiler = "@typescript/native") {
  const program = join(ROOT, "node_modules", compiler, "bin/tsc");
  const { stdout, stderr, status, error } = spawnSync(process.execPath, [program, ...OPTIONS, ...args], {
    cwd: folder,
    encoding: "utf8",
    // Go's garbage collector otherwise takes a third of the time.
    env: { ...process.env, GOGC: "400" },
  });
  if (stderr || (status !== 0 && !stdout)) throw error ?? new Error(`tsc failed: ${stderr}`);
  return stdout;
}

/** Checks files in that folder. `output` is their errors. */
export function typeCheck(folder, ...files) {
  return { output: tsc(folder, ["--skipLibCheck", "--singleThreaded", ...files]) };
}
