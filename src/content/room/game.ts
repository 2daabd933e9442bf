import { basename, join, resolve } from "node:path";
import type { Problem } from "../../fsm/index.js";
import { checkOptions, quote, suggest } from "../../fsm/internal.js";
import type { Rules } from "../../world/index.js";
import type { GameData, GameMap } from "../../world/internal.js";
import { Images } from "../art/images.js";
import { type ServedArt, servedArt } from "../art/served.js";
import { readSheets } from "../art/sheets.js";
import { checkCalls } from "../checks/calls.js";
import { checkInputs } from "../checks/inputs.js";
import { checkCells } from "../checks/cells.js";
import { checkChoices } from "../checks/choices.js";
import { checkLabels, checkShowScores } from "../checks/labels.js";
import { GameNames } from "../checks/names.js";
import { checkRepeats } from "../checks/repeats.js";
import { checkCommands, checkWorldTriggers } from "../checks/triggers.js";
import { checkAim, checkGravity, checkPointer, checkSpacing, checkTouches } from "../checks/world.js";
import { GAME_MODULE } from "../code/bundle.js";
import { bindKeys } from "./keys.js";
import { describeKind, type LoadedKind, readKinds } from "./kinds.js";
import { type CommonData, MapLoader } from "./map-loader.js";
import { mapEntries } from "./maps.js";
import { checkMatchesAgree, checkSaved, checkTravelFailed } from "../checks/travel.js";
import { findRoomFile, readRoomFile, type CheckedRoom, ROOM_FILES } from "./room-file.js";
import { type GameScope, readScope } from "./scope.js";
import { Sources } from "../source/sources.js";
import { warnOfUnspawned } from "./spawns.js";
import { tablesOf } from "../tables/tables.js";
import { checkButtons, checkMessages, checkSenses, checkSync } from "../checks/wiring.js";

const DEFAULT_REWIND_SECONDS = 0.5;
const SAMPLE_SEED = 1;

/** A loaded game folder. `new World(game)` runs it. */
export interface Game extends Rules {
  /** The problems that did not stop it from loading, each with its file and line. */
  warnings: Problem[];
  /** Every file that was read. */
  files: string[];
  /** @internal The files that the page draws the game with. */
  art?: ServedArt;
}

type RulesWithArt = Rules & { art?: ServedArt };

/** Which of a game's maps `loadGame` gives. */
export interface LoadOptions {
  /** The name of the map for a `World` to play. By default, the first. */
  map?: string;
  /** Of that map, if it is generated. The default is 1. */
  seed?: number;
}

/** Reads a game folder. Throws a `DefinitionError` that gives the file and line of every problem. */
export async function loadGame(folder: string, options: LoadOptions = {}): Promise<Game> {
  // The copy lets this be given to an array's `map`, which passes an index.
  checkOptions("loadGame", { ...options }, { map: true, seed: true });
  const { map, seed = SAMPLE_SEED } = options;
  const sources = new Sources();
  const game = sources.assertClean(await readGame(folder, sources));
  return gameFrom(map === undefined ? game : await rulesOfMap(game, map, seed), sources);
}

/** The rules of one room of a map. Throws if the game has no such map, or its generator fails. */
export async function rulesOfMap(game: Rules, name: string, seed: number): Promise<Rules> {
  const found = mapNamed(game, name);
  return found.generate ? found.generate(seed) : found.rules;
}

/** The whole game, as if this map were its first. Throws if it has no such map. */
export function startingOn(game: Game, name: string | undefined): Game {
  return name === undefined ? game : { ...game, ...mapNamed(game, name).rules };
}

function mapNamed({ maps }: Rules, name: string): GameMap {
  const found = maps!.get(name);
  if (!found) throw new Error(`The game has no map ${quote(name)}. ${suggest(name, maps!.keys())}`);
  return found;
}

export function gameFrom(rules: RulesWithArt, sources: Sources): Game {
  return { ...rules, warnings: sources.sorted(), files: [...sources.files] };
}

export async function readGame(folder: string, sources: Sources): Promise<RulesWithArt | undefined> {
  const file = findRoomFile(folder);
  if (!file) {
    // Listed so that a watcher notices when one of them is created.
    for (const name of [...ROOM_FILES, GAME_MODULE]) sources.use(join(folder, name));
    return sources.error(
      { file: folder },
      "This is not a folder with a room.yaml, or with a game.ts that calls defineGame.",
      'Name a game folder, or make one with "tickstate init".',
    );
  }
  const written = await readRoomFile(file, sources);
  // Stop if the code, the match or a table did not load: each use of their names would be a false error.
  const scope = written && (await readScope(file, sources, written.raw));
  if (!scope) return undefined;
  const tables = scope.tables!;
  const listed = readKinds(file, written, scope, tables, sources);
  const images = new Images(sources);
  const loaders = mapEntries(written.raw).map((entry) => new MapLoader(entry, { file, written, kinds: listed, scope }));
  const maps = loaders.map((loader) => loader.read(images, sources));
  if (!written.room) return undefined;

  const room = { ...written, room: written.room };
  const kinds = listed.filter((kind): kind is LoadedKind => kind.machine !== undefined);
  const described = kinds.map((kind) => describeKind(kind, room.room, sources));
  const buttons = ["cancel", ...Object.keys(room.room.buttons)];
  for (const { name, role, machine } of distinct(kinds)) {
    if (role !== "match") checkSenses(machine, role === "player" ? buttons : [], room.room, sources);
    if (role === "npc") checkSync(name, machine, sources);
  }
  const sheets = readSheets(file, room, kinds, images, sources);
  if (maps.includes(undefined) || kinds.length < listed.length) return undefined;

  const { tickRate, patchEvery, maxPlayers, gravity, view, world, teams, commands, maxSpawned, about } = room.room;
  const { labels, choices, showScores, maxSpectators, aim, pointer, rewind = DEFAULT_REWIND_SECONDS } = room.room;
  const common: CommonData = {
    name: basename(resolve(folder)),
    tickRate,
    patchEvery,
    maxPlayers,
    gravity,
    view,
    buttons,
    kinds: described,
    keys: bindKeys({ ...room.room.keys, ...room.room.buttons }, world),
    world,
    teams,
    commands,
    maxSpawned,
    about,
    labels,
    showScores,
    ...(maxSpectators !== undefined && { maxSpectators }),
    ...(choices && { choices }),
    ...(tables.size > 0 && { tables: tablesOf(tables) }),
    ...(world !== "none" && { aim, pointer, rewind }),
  };
  const rules = loaders.map((loader, index) => loader.rulesWith(maps[index]!, common, sources));
  const played = new Map<string, GameMap>();
  // Names are checked against one sample of each generated map.
  const samples = new Map<string, GameData | undefined>();
  for (const [index, loader] of loaders.entries()) {
    const { name } = loader.entry;
    const generate = loader.isGenerated ? (seed: number) => loader.generate(seed, common, images) : undefined;
    played.set(name, { rules: rules[index], generate });
    samples.set(name, generate ? await sampleOf(loader, common, images, sources) : rules[index].data);
  }
  if (![...samples.values()].includes(undefined))
    warnOfUnspawned(
      [...samples.values()].flatMap((data) => data!.spawns),
      kinds,
      scope.code,
      sources,
    );
  checkWiring(new GameNames({ ...rules[0].data, kinds: described }, kinds, samples, sources), room, scope, sources);

  const mapArt = new Map(loaders.map(({ entry }, index) => [entry.name, maps[index]!.art]));
  return { ...rules[0], maps: played, art: servedArt(images, mapArt, { sheets, showStates: room.room.showStates }) };
}

/** A generator that fails does not keep the rest of the game from being played. */
async function sampleOf(loader: MapLoader, common: CommonData, images: Images, sources: Sources) {
  if (sources.hasErrors) return undefined;
  const trial = new Sources();
  const location = loader.locationOf("generate");
  try {
    return (await loader.generate(SAMPLE_SEED, common, images, trial)).data;
  } catch (error) {
    return sources.warn(location, (error as Error).message, "Until it is mended, a travel there fails.");
  } finally {
    for (const file of trial.files) sources.use(file, location);
    for (const problem of trial.problems) if (problem.severity === "warning") sources.add(problem, location);
  }
}

/** One kind for each machine, where the rows of a table share one. */
function distinct(kinds: LoadedKind[]): LoadedKind[] {
  return kinds.filter(({ row }) => !row?.isRepeat);
}

/** Checks the names by which the machines, the room file and the map reach each other. */
function checkWiring(names: GameNames, room: CheckedRoom, scope: GameScope, sources: Sources): void {
  const { data, kinds } = names;
  const players = kinds.filter(({ role }) => role === "player").map(({ machine }) => machine);
  checkMessages(
    distinct(kinds).map(({ machine }) => machine),
    sources,
  );
  checkButtons(players, data, (button) => room.locationOf(["buttons", button]), sources);

  for (const hook of ["onJoin", "onLeave"] as const) {
    if (scope[hook] && typeof scope[hook] !== "function")
      sources.error(room.locationOf(["module"]), `The module's ${hook} is not a function.`, "Export a function.");
  }
  names.checkRoomFile(room);
  checkCommands(names, room, sources);
  checkLabels(names, room, sources);
  checkChoices(names, room, sources);
  checkShowScores(names, room, sources);
  checkAim(kinds, room, sources);
  checkPointer(kinds, room, sources);
  checkGravity(kinds, data, room, sources);
  checkSpacing(kinds, data, sources);
  checkTouches(names, sources);
  checkSaved(kinds, sources);
  checkMatchesAgree(names, sources);
  for (const kind of distinct(kinds)) {
    const reached = kind.maps ? names.on(kind.maps) : names;
    checkCalls(kind, reached, scope.code, sources);
    checkCells(kind, reached, scope.code, sources);
    checkRepeats(kind, scope.code, sources);
    checkTravelFailed(kind, scope.code, sources);
    checkInputs(kind, reached, scope, sources);
    checkWorldTriggers(kind, names, sources);
  }
}
