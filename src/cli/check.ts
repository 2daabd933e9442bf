import { basename, dirname, resolve } from "node:path";
import {
  findRoomFile,
  isGameModule,
  isModule,
  machineFrom,
  MAX_MAP_BYTES,
  generatorsOf,
  namedFile,
  readCases,
  readCode,
  readDocument,
  readGame,
  readMap,
  readPlans,
  readRoomData,
  readUncheckedMachines,
  ROOM_FILES,
  Sources,
  roomNameMistake,
} from "../content/internal.js";
import { formatProblem } from "../fsm/internal.js";
import { ReportedFailure } from "./failure.js";
import { filesIn, isFolder, plural, roomFileAbove, scopeFor, TEST_FILE } from "./files.js";

const MAP_FILE = /\.tm[xj]$/i;
const MAP_PART = /\.(ts[xj]|t[xj])$/i;
const JSON_FILE = /\.jsonc?$/i;
const JSON_MAP = /"layers"\s*:\s*\[/;

export async function check(paths: string[], { module }: { module?: string }): Promise<void> {
  const sources = new Sources();
  const games = new Map<string, Sources>();
  /** Reports on a file as its game reads it. False if it is in no game, or its game does not use it. */
  const checkInGame = async (file: string) => {
    const room = roomFileAbove(file);
    if (room === undefined) return false;
    if (!games.has(room)) games.set(room, await checkGame(dirname(room)));
    return sources.copyProblems(games.get(room)!, file);
  };

  for (const path of paths) {
    // Only a game.ts or a module that is named is run: a folder may hold a server.
    if (isModule(path) && !isFolder(path) && !isGameModule(path)) {
      const isImported = module === undefined && isGameModule(roomFileAbove(path) ?? "") && (await checkInGame(path));
      if (!isImported) await checkModule(path, module, sources);
      continue;
    }
    const found = isFolder(path)
      ? filesIn(path, /\.(ya?ml|jsonc?|ts)$/i).filter((file) => !isModule(file) || isGameModule(file))
      : [path];
    if (found.length === 0)
      sources.error({ file: path }, "There is no game or machine here.", "Name a folder with YAML or JSON files.");
    // Check games first, since a game may use files outside its own folder.
    const rooms = found.filter(isRoomFile);
    for (const room of rooms) await checkInGame(room);
    for (const file of found) {
      if (sources.find(file) || (module === undefined && (await checkInGame(file)))) continue;
      // An error may be why the game did not reach this file, and a part that is read alone has false ones.
      const isPassedOver = file !== path && !TEST_FILE.test(file) && games.get(roomFileAbove(file)!)?.hasErrors;
      if (!isPassedOver) await checkAlone(file, file !== path, module, sources);
    }
  }

  const problems = sources.sorted();
  const errors = problems.filter(({ severity }) => severity === "error").length;
  for (const problem of problems) console.log(formatProblem(problem));
  console.log(
    `Checked ${plural(sources.files.size, "file")}: ${plural(errors, "error")}, ${plural(problems.length - errors, "warning")}.`,
  );
  if (errors > 0) throw new ReportedFailure();
}

function isRoomFile(file: string): boolean {
  return ROOM_FILES.includes(basename(file)) || isGameModule(file);
}

async function checkGame(folder: string): Promise<Sources> {
  const sources = new Sources();
  const game = await readGame(folder, sources);
  readPlans(folder, sources.hasErrors ? undefined : game, sources);
  const mistake = roomNameMistake(basename(resolve(folder)));
  if (mistake) sources.warn({ file: findRoomFile(folder)! }, mistake.message, mistake.remedy);
  return sources;
}

async function checkModule(reference: string, module: string | undefined, sources: Sources) {
  const room = roomFileAbove(reference);
  const raw = room && Object(await readRoomData(room, new Sources()));
  for (const key of ["module", "shared"]) {
    const path = (key === "module" && module) || (room && namedFile(room, raw, key, new Sources())?.path);
    if (path && resolve(path) === resolve(reference))
      return void (await readCode({ [key]: { path: reference }, generators: generatorsOf(raw ?? {}) }, sources));
  }
  for (const { definition, file, code } of await readUncheckedMachines(reference, sources))
    machineFrom(definition, file, code ? { code } : ((await scopeFor(file, module, sources)) ?? {}), sources);
}

async function checkAlone(file: string, inFolder: boolean, module: string | undefined, sources: Sources) {
  const text = new Sources().readText(file, MAX_MAP_BYTES);
  const room = isRoomFile(file) && text !== undefined && findRoomFile(dirname(file));
  if (room) return sources.warn({ file }, `This is not read, because ${room} comes first.`, "Remove one.");
  if (MAP_PART.test(file))
    return sources.error({ file }, "A tileset or template is checked with its map.", "Name a map that uses it.");
  const isJson = JSON_FILE.test(file);
  if (MAP_FILE.test(file) || (isJson && JSON_MAP.test(text ?? ""))) return readMap(file, undefined, sources);

  const trial = new Sources();
  const data = Object(readDocument(file, trial));
  const isTest = TEST_FILE.test(file) || Array.isArray(data);
  const isOurs = isTest || ["id", "extends", "states", "regions"].some((key) => key in data);
  // A folder may also hold a package.json, editor schemas and the like.
  if (inFolder && isJson && !isOurs && trial.problems[0]?.line === undefined) return undefined;

  const scope = await scopeFor(file, module, sources);
  // Stop if the game's code did not load: each use of its names would be a false error.
  if (!scope) return undefined;
  // Only the check of its whole game can tell that a param is unused.
  const ofCases = { ...scope, isReadElsewhere: () => true };
  return isTest
    ? readCases(file, ofCases, sources, roomFileAbove(file))
    : machineFrom(readDocument(file, sources), file, scope, sources);
}
