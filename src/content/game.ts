import { basename, join, resolve } from "node:path";
import type { Machine, Problem } from "../fsm/index.js";
import { quote, suggest } from "../fsm/internal.js";
import type { Rules } from "../world/index.js";
import type { GameData } from "../world/internal.js";
import { beside, readMachine } from "./machines.js";
import { DIRECTIONS, findRoomFile, readModuleOf, readRoomFile, ROOM_FILES } from "./room-file.js";
import { Sources } from "./sources.js";
import { gatherSpawns } from "./spawns.js";
import { readMap } from "./tiled/map.js";
import { checkButtons, checkMessages, checkSenses } from "./wiring.js";

export interface Game extends Rules {
  warnings: Problem[];
  /** Every file that was read. */
  files: string[];
}

/** Reads a game folder. Throws a `DefinitionError` that gives the file and line of every problem. */
export async function loadGame(folder: string): Promise<Game> {
  const sources = new Sources();
  return gameFrom(sources.assertClean(await readGame(folder, sources)), sources);
}

export function gameFrom(rules: Rules, sources: Sources): Game {
  return { ...rules, warnings: sources.sorted(), files: [...sources.files] };
}

export async function readGame(folder: string, sources: Sources): Promise<Rules | undefined> {
  const file = findRoomFile(folder);
  if (!file) {
    // A watcher then waits for any of them.
    for (const name of ROOM_FILES) sources.files.add(join(folder, name));
    return sources.error(
      { file: folder },
      "This is not a folder with a room.yaml.",
      'Name a game folder, or make one with "tickstate init".',
    );
  }
  const read = readRoomFile(file, sources);
  if (!read) return undefined;
  const { room, raw, placeOf } = read;
  const code = await readModuleOf(file, sources);
  // Without its code, every name in it would be one more error.
  if (typeof raw.module === "string" && !code) return undefined;

  // Taken from the file as written, so that machines and map are checked even if a setting is wrong.
  const written = [["player", raw.player], ...Object.entries(Object(raw.npcs))] as [
    string,
    { machine?: unknown } | null,
  ][];
  const pathOf = (name: string, ...rest: string[]) => [...(name === "player" ? [] : ["npcs"]), name, ...rest];
  const machines = new Map<string, Machine | undefined>();
  for (const [name, kind] of written) {
    const place = placeOf(pathOf(name, "machine"));
    machines.set(
      name,
      typeof kind?.machine === "string" ? readMachine(beside(file, kind.machine), code, sources, place) : undefined,
    );
  }
  const settings = {
    kinds: [...machines.keys()],
    edition: typeof raw.edition === "number" ? raw.edition : 1,
    solid: room?.solid?.map((name, index) => ({ name, place: placeOf(["solid", index]) })),
  };
  if (settings.solid && settings.edition === 1) {
    sources.error(placeOf(["solid"]), "solid needs edition 2.", "Write edition: 2 in this file.");
  }
  const map =
    typeof raw.map === "string" ? readMap(beside(file, raw.map), settings, sources, placeOf(["map"])) : undefined;
  if (!room) return undefined;

  const buttons = ["cancel", ...Object.keys(room.buttons)];
  const kinds = Object.entries({ player: room.player, ...room.npcs }).flatMap(([name, kind]) => {
    const machine = machines.get(name);
    if (!machine) return [];
    const { width, height, range, shape, color, poses } = kind;
    const { statesByName } = machine.model;
    checkSenses(machine, name === "player" ? buttons : [], sources);
    for (const state of Object.keys(poses ?? {}).filter((state) => !statesByName.has(state))) {
      sources.warn(
        placeOf(pathOf(name, "poses", state)),
        `${name} has no state ${quote(state)}.`,
        suggest(state, statesByName.keys()),
      );
    }
    return [{ name, definition: machine.definition, width, height, range, look: { shape, color, poses } }];
  });
  if (!map || kinds.length < machines.size) return undefined;
  const all = [...machines.values()] as Machine[];
  checkMessages(all, sources);

  const { edition, tickRate, patchEvery, maxPlayers, gravity, view } = room;
  const data: GameData = {
    name: basename(resolve(folder)),
    edition,
    tickRate,
    patchEvery,
    maxPlayers,
    gravity,
    view,
    buttons,
    kinds,
    keys: { ...DIRECTIONS, ...room.keys, ...room.buttons },
    map: map.tiles,
    spawns: [],
  };
  checkButtons(all[0], data, (button) => placeOf(["buttons", button]), sources);
  data.spawns = gatherSpawns(map, { room, placeOf }, data, all, sources);
  return { data, machines: all, code };
}
