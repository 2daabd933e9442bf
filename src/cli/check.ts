import { basename, dirname } from "node:path";
import { findRoomFile, machineFrom, readCases, readDocument, readGame, readMap, Sources } from "../content/internal.js";
import { formatProblem } from "../fsm/internal.js";
import { codeFor, filesIn, isFolder, plural } from "./files.js";

const ROOM_FILE = /^room\.(ya?ml|json)$/;

export async function check(paths: string[], { module }: { module?: string }): Promise<void> {
  const sources = new Sources();
  for (const path of paths) {
    const found = isFolder(path) ? filesIn(path, /\.(ya?ml|json)$/i) : [path];
    if (found.length === 0)
      sources.error({ file: path }, "There is no game or machine here.", "Name a folder with YAML or JSON files.");
    // Games first: they say which files are maps, and the rest are then checked on their own.
    for (const room of found.filter((file) => ROOM_FILE.test(basename(file)))) await readGame(dirname(room), sources);
    for (const file of found) if (!sources.files.has(file)) await checkFile(file, file !== path, module, sources);
  }

  const problems = sources.sorted();
  const errors = problems.filter(({ severity }) => severity === "error").length;
  for (const problem of problems) console.log(formatProblem(problem));
  console.log(
    `Checked ${plural(sources.files.size, "file")}: ${plural(errors, "error")}, ${plural(problems.length - errors, "warning")}.`,
  );
  if (errors > 0) process.exitCode = 1;
}

async function checkFile(
  file: string,
  inFolder: boolean,
  module: string | undefined,
  sources: Sources,
): Promise<unknown> {
  if (/\.tm[xj]$/i.test(file))
    return findRoomFile(dirname(file)) ? readGame(dirname(file), sources) : readMap(file, undefined, sources);
  const trial = new Sources();
  const data = Object(readDocument(file, trial));
  if ("layers" in data) return readMap(file, undefined, sources);
  // A folder may also hold a package.json, editor schemas and the like.
  const isOurs = Array.isArray(data) || ["id", "extends", "states", "regions"].some((key) => key in data);
  if (
    inFolder &&
    /\.json$/i.test(file) &&
    !isOurs &&
    (trial.problems.length === 0 || trial.problems[0].line === undefined)
  )
    return undefined;

  const code = await codeFor(file, module, sources);
  return Array.isArray(data)
    ? readCases(file, code, sources)
    : machineFrom(readDocument(file, sources), file, code, sources);
}
