import { realpathSync, statSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { isBuiltin } from "node:module";
import { tmpdir } from "node:os";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { BuildFailure } from "esbuild";
import type { DefinitionError } from "../../fsm/index.js";
import { withStop } from "../../fsm/internal.js";
import { bundle, isGameModule } from "./bundle.js";
import { runNoting } from "./literals.js";
import type { SourceLocation, Sources } from "../source/sources.js";

const ENTRY_POINTS =
  'Import defineGame from "tickstate/game", defineMachine from "tickstate/fsm", and Actor from "tickstate/world".';

export type Exports = Record<string, unknown>;

/**
 * Runs a JavaScript or TypeScript module afresh, with its local imports, and gives its exports. `sources` is told
 * each file that was read, and each error with its file and line. `namedAt` is where another file refers to this one.
 */
export async function importModule(
  file: string,
  sources: Sources,
  namedAt?: SourceLocation,
): Promise<Exports | undefined> {
  sources.use(file, namedAt);
  if (!statSync(file, { throwIfNoEntry: false })?.isFile())
    return sources.error(namedAt ?? { file }, `There is no file ${file}.`, "Check its name and folder.");

  let code: string;
  try {
    code = await bundle(realpathSync(file), (path) => useImport(path, file, sources));
  } catch (error) {
    return reportBuildFailure(error, file, sources);
  }
  const running = isGameModule(file) ? runNoting(code, runCode) : runCode(code);
  return running.catch((thrown) => reportThrow(thrown, file, sources));
}

/** Like `importModule`, but by a plain `import()`. The file must exist, and is compiled only to list its imports. */
export async function importWithNode(
  file: string,
  sources: Sources,
  namedAt?: SourceLocation,
): Promise<Exports | undefined> {
  sources.use(file, namedAt);
  // Node may well run what esbuild cannot bundle, such as a native addon.
  const failure = await bundle(realpathSync(file), (path) => useImport(path, file, sources)).then(
    () => undefined,
    (error: unknown) => error,
  );
  return import(pathToFileURL(file).href).catch((thrown) =>
    failure ? reportBuildFailure(failure, file, sources) : reportThrow(thrown, file, sources),
  );
}

/** Counts a file as one that `entry` imports, and gives its name in messages. */
function useImport(path: string, entry: string, sources: Sources): string {
  const name = nameInMessages(path, entry);
  if (!sources.files.has(name)) sources.use(name, { file: entry });
  return name;
}

/** A file that `entry` imports is named as `entry` is, by a relative or an absolute path. */
export function nameInMessages(path: string, entry: string): string {
  if (path === realpathSync(entry)) return entry;
  return isAbsolute(entry) ? path : relative(".", path);
}

export function reportBuildFailure(error: unknown, file: string, sources: Sources): undefined {
  const { errors } = error as BuildFailure;
  if (!errors) throw error;
  for (const { text, location: position } of errors) {
    const location = position
      ? { file: useImport(resolve(position.file), file, sources), line: position.line }
      : { file };
    const missing = /^Could not resolve "(.*)"/.exec(text)?.[1];
    // Listed so that a watcher notices when the file is created.
    if (missing?.startsWith("."))
      for (const path of candidatePaths(resolve(dirname(location.file), missing))) useImport(path, file, sources);
    if (missing && isBuiltin(missing))
      sources.error(
        location,
        `Shared code runs in browsers, which have no "${missing}".`,
        "Use it in the game's module.",
      );
    else if (missing === "tickstate") sources.error(location, '"tickstate" itself exports nothing.', ENTRY_POINTS);
    else sources.error(location, `${text}.`, missing ? "Check its name, or install it." : "Mend the code.");
  }
}

function reportThrow(thrown: unknown, file: string, sources: Sources): undefined {
  const error = thrown instanceof Error ? thrown : new Error(String(thrown));
  const location = locationInStack(error, file, sources) ?? { file };
  // Tests the name and not the class, since the module may use another copy of this package.
  if (error.name === "DefinitionError")
    for (const problem of (error as DefinitionError).problems)
      sources.add(problem, problem.file ? undefined : location);
  else sources.error(location, `Cannot load ${file}: ${withStop(error.message)}`, "Mend the code.");
}

/** Runs a bundle from a new file, since Node runs a URL only once and Node 20 ignores a data: URL's source map. */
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
function candidatePaths(path: string): string[] {
  return [path, path.replace(/js$/, "ts"), `${path}.ts`, `${path}.js`];
}

/** The location of the innermost stack frame that is in a file of this load. */
function locationInStack({ stack = "" }: Error, entry: string, sources: Sources): SourceLocation | undefined {
  for (const [, written, line] of stack.matchAll(/^ +at (?:.*? \()?(.+):(\d+):\d+\)?$/gm)) {
    const path = written.startsWith("file:") ? fileURLToPath(written) : written;
    const file = path === realpathSync(entry) ? entry : sources.find(path);
    if (file !== undefined) return { file, line: Number(line) };
  }
  return undefined;
}
