import { realpathSync, statSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { BuildFailure } from "esbuild";
import type { DefinitionError } from "../fsm/index.js";
import { bundle } from "./bundle.js";
import type { Place, Sources } from "./sources.js";

export type Exports = Record<string, unknown>;

/**
 * Runs a JavaScript or TypeScript module afresh, with its local imports, and gives its exports. `sources` is told
 * each file that was read, and each error with its file and line. `namedAt` is where another file refers to this one.
 */
export async function importModule(file: string, sources: Sources, namedAt?: Place): Promise<Exports | undefined> {
  sources.use(file, namedAt);
  if (!statSync(file, { throwIfNoEntry: false })?.isFile())
    return sources.error(namedAt ?? { file }, `There is no file ${file}.`, "Check its name and folder.");

  const entry = realpathSync(file);
  /** By real path, each file's name in messages. */
  const names = new Map([[entry, file]]);
  const nameOf = (path: string) => {
    if (!names.has(path)) {
      names.set(path, isAbsolute(file) ? path : relative(".", path));
      sources.use(names.get(path)!, { file });
    }
    return names.get(path)!;
  };

  let code: string;
  try {
    code = await bundle(entry, nameOf);
  } catch (error) {
    const { errors } = error as BuildFailure;
    if (!errors) throw error;
    for (const { text, location } of errors) {
      const place = location ? { file: nameOf(resolve(location.file)), line: location.line } : { file };
      const missing = /^Could not resolve "(.*)"/.exec(text)?.[1];
      // A watcher then waits for it.
      if (missing?.startsWith(".")) spellings(resolve(dirname(place.file), missing)).forEach(nameOf);
      sources.error(place, `${text}.`, missing ? "Check its name, or install it." : "Mend the code.");
    }
    return undefined;
  }

  try {
    return await runCode(code);
  } catch (thrown) {
    const error = thrown instanceof Error ? thrown : new Error(String(thrown));
    const place = placeInStack(error, names) ?? { file };
    // By name, since the module may have another copy of this package.
    if (error.name === "DefinitionError")
      for (const problem of (error as DefinitionError).problems) sources.add(problem, problem.file ? undefined : place);
    else sources.error(place, `Cannot load ${file}: ${error.message.replace(/\.$/, "")}.`, "Mend the code.");
    return undefined;
  }
}

/** From a new file each time, since Node runs a URL once, and Node 20 ignores the source map of a data: URL. */
async function runCode(code: string): Promise<Exports> {
  process.setSourceMapsEnabled(true);
  const folder = await mkdtemp(join(tmpdir(), "tickstate-module-"));
  try {
    const file = join(folder, "bundle.mjs");
    await writeFile(file, code);
    return await import(pathToFileURL(file).href);
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** The files that an import of this path could mean. */
function spellings(path: string): string[] {
  return [path, path.replace(/js$/, "ts"), `${path}.ts`, `${path}.js`];
}

/** The innermost call that is in one of these files. */
function placeInStack({ stack = "" }: Error, names: Map<string, string>): Place | undefined {
  for (const [, path, line] of stack.matchAll(/^ +at (?:.*? \()?(.+):(\d+):\d+\)?$/gm)) {
    const file = names.get(path.startsWith("file:") ? fileURLToPath(path) : path);
    if (file !== undefined) return { file, line: Number(line) };
  }
  return undefined;
}
