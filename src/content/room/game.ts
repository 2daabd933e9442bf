import { basename, join, resolve } from "node:path";
import type { Problem } from "../../fsm/index.js";
import type { Rules } from "../../world/index.js";
import { type GameData, teamNames, Tile } from "../../world/internal.js";
import { Images } from "../art/images.js";
import { type ServedArt, servedArt } from "../art/served.js";
import { readSheets } from "../art/sheets.js";
import { checkCalls } from "../checks/calls.js";
import { checkInputs } from "../checks/inputs.js";
import { checkChoices } from "../checks/choices.js";
import { checkLabels, checkShowScores } from "../checks/labels.js";
import { GameNames } from "../checks/names.js";
import { checkCommands, checkWorldTriggers } from "../checks/triggers.js";
import { checkAim, checkGravity, checkPointer, checkSpacing, checkTouches } from "../checks/world.js";
import { bindKeys } from "./keys.js";
import { describeKind, type ListedKind, type LoadedKind, readKinds } from "./kinds.js";
import { resolveBeside } from "../machines/machines.js";
import { findRoomFile, readRoomFile, type CheckedRoom, ROOM_FILES, type UncheckedRoom } from "./room-file.js";
import { type GameScope, readScope } from "./scope.js";
import { Sources } from "../source/sources.js";
import { gatherPlaces, gatherSpawns } from "./spawns.js";
import { tablesOf } from "../tables/tables.js";
import { type GameMap, readMap } from "../tiled/map.js";
import { checkButtons, checkMessages, checkSenses, checkSync } from "../checks/wiring.js";

const DEFAULT_REWIND_SECONDS = 0.5;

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

/** Reads a game folder. Throws a `DefinitionError` that gives the file and line of every problem. */
export async function loadGame(folder: string): Promise<Game> {
  const sources = new Sources();
  return gameFrom(sources.assertClean(await readGame(folder, sources)), sources);
}

export function gameFrom(rules: RulesWithArt, sources: Sources): Game {
  return { ...rules, warnings: sources.sorted(), files: [...sources.files] };
}

export async function readGame(folder: string, sources: Sources): Promise<RulesWithArt | undefined> {
  const file = findRoomFile(folder);
  if (!file) {
    // Listed so that a watcher notices when one of them is created.
    for (const name of ROOM_FILES) sources.files.add(join(folder, name));
    return sources.error(
      { file: folder },
      "This is not a folder with a room.yaml.",
      'Name a game folder, or make one with "tickstate init".',
    );
  }
  const written = readRoomFile(file, sources);
  // Stop if the code, the match or a table did not load: each use of their names would be a false error.
  const scope = written && (await readScope(file, sources, written.raw));
  if (!scope) return undefined;
  const tables = scope.tables!;
  const listed = readKinds(file, written, scope, tables, sources);
  const images = new Images(sources);
  const map = readMapOf(file, written, listed, images, sources);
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
  if (!map || kinds.length < listed.length) return undefined;

  const { tickRate, patchEvery, maxPlayers, gravity, view, world, teams, commands, maxSpawned, about } = room.room;
  const { labels, choices, showScores, aim, pointer, rewind = DEFAULT_REWIND_SECONDS } = room.room;
  const data: GameData = {
    name: basename(resolve(folder)),
    tickRate,
    patchEvery,
    maxPlayers,
    gravity,
    view,
    buttons,
    kinds: described,
    keys: bindKeys({ ...room.room.keys, ...room.room.buttons }, world),
    map: map.tiles,
    spawns: [],
    world,
    teams,
    commands,
    maxSpawned,
    about,
    labels,
    showScores,
    ...(choices && { choices }),
    ...(tables.size > 0 && { tables: tablesOf(tables) }),
    ...(world !== "none" && { aim, pointer, rewind }),
  };
  data.spawns = gatherSpawns(map, room, data, kinds, scope.code, sources);
  data.places = gatherPlaces(map, data.spawns);
  checkWiring(data, kinds, room, scope, sources);

  const { code, shared, onJoin, onLeave } = scope;
  const art = servedArt(images, { map: map.art, sheets, showStates: room.room.showStates });
  return {
    data,
    machines: kinds.map(({ machine }) => machine),
    code,
    art,
    shared,
    onJoin,
    onLeave,
  };
}

/** One kind for each machine, where the rows of a table share one. */
function distinct(kinds: LoadedKind[]): LoadedKind[] {
  return kinds.filter(({ row }) => !row?.isRepeat);
}

function readMapOf(
  file: string,
  { raw, room, locationOf }: UncheckedRoom,
  kinds: ListedKind[],
  images: Images,
  sources: Sources,
): GameMap | undefined {
  if (raw.world === "none") {
    const tiles = { columns: 1, rows: 1, tileWidth: 32, tileHeight: 32, runs: [Tile.Empty, 1] };
    return { tiles, origin: { x: 0, y: 0 }, spawns: [], objects: [], places: [] };
  }
  if (typeof raw.map !== "string") return undefined;
  const bodies = kinds.filter(({ role }) => role !== "match").map(({ name }) => name);
  const teams = teamNames({ teams: Array.isArray(raw.teams) ? raw.teams.map(String) : [] });
  const settings = {
    kinds: [...new Set(["player", ...bodies, ...teams])],
    images,
    isTop: raw.world === "top",
    solid: room?.solid?.map((name, index) => ({ name, location: locationOf(["solid", index]) })),
    usedNames: new Set(kinds.flatMap(({ machine }) => machine?.model.writtenNames ?? [])),
  };
  return readMap(resolveBeside(file, raw.map), settings, sources, locationOf(["map"]));
}

/** Checks the names by which the machines, the room file and the map reach each other. */
function checkWiring(data: GameData, kinds: LoadedKind[], room: CheckedRoom, scope: GameScope, sources: Sources): void {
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
  const names = new GameNames(data, kinds, sources);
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
  for (const kind of distinct(kinds)) {
    checkCalls(kind, names, scope.code, sources);
    checkInputs(kind, names, scope, sources);
    checkWorldTriggers(kind, names, sources);
  }
}
