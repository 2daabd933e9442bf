import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { ROOT, write } from "./files.js";
import { run } from "./processes.js";

/** A folder in which `tickstate` and Colyseus can be imported, as in a user's project. */
export function project(files) {
  const folder = write({ "package.json": '{ "type": "module" }', ...files });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules/tickstate"), "junction");
  for (const scope of ["@colyseus", "@types"])
    symlinkSync(join(ROOT, "node_modules", scope), join(folder, "node_modules", scope), "junction");
  return folder;
}

export function typeCheck(folder, ...files) {
  const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2023"];
  return run(process.execPath, [join(ROOT, "node_modules/typescript/bin/tsc"), ...flags, ...files], { cwd: folder });
}
