import { mkdirSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import ts from "typescript";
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

const OPTIONS = {
  noEmit: true,
  strict: true,
  skipLibCheck: true,
  module: ts.ModuleKind.NodeNext,
  target: ts.ScriptTarget.ES2023,
};
/** Declaration files by path. Parsing them takes most of the time of a check, so it is done once. */
const declarations = new Map();

/** Checks files as `tsc` would in that folder. `output` is its errors. */
export function typeCheck(folder, ...files) {
  const host = ts.createCompilerHost(OPTIONS);
  const parse = host.getSourceFile;
  host.getCurrentDirectory = () => folder;
  host.getSourceFile = (path, ...rest) => {
    if (!/\.d\.[cm]?ts$/.test(path)) return parse(path, ...rest);
    if (!declarations.has(path)) declarations.set(path, parse(path, ...rest));
    return declarations.get(path);
  };
  const program = ts.createProgram(
    files.map((file) => resolve(folder, file)),
    OPTIONS,
    host,
  );
  return { output: ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), host) };
}
