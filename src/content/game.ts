import { basename, resolve } from "node:path";
import type { Machine, Problem } from "../fsm/index.js";
import { quote, suggest } from "../fsm/internal.js";
import type { Rules } from "../world/index.js";
import { createSpace, type GameData, type Spawn } from "../world/internal.js";
import { beside, readMachine } from "./machines.js";
import { DIRECTIONS, findRoomFile, readModuleOf, readRoomFile } from "./room-file.js";
import { Sources } from "./sources.js";
import { readMap } from "./tiled/map.js";
import type { MapSpawn } from "./tiled/objects.js";
import { checkButtons, checkMessages, checkSenses, spawnParams } from "./wiring.js";

export interface Game extends Rules {
  warnings: Problem[];
  /** Every file that was read. */
  files: string[];
}

/** Reads a game folder. Throws a `DefinitionError` that gives the file and line of every problem. */
export async function loadGame(folder: string): Promise<Game> {
  const sources = new Sources();
  const rules = sources.assertClean(await readGame(folder, sources));
  return { ...rules, warnings: sources.sorted(), files: [...sources.files] };
}

export async function readGame(folder: string, sources: Sources): Promise<Rules | undefined> {
  const file = findRoomFile(folder);
  if (!file)
    return sources.error(
      { file: folder },
      "This is not a folder with a room.yaml.",
      'Name a game folder, or make one with "tickstate init".',
    );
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
  const map =
    typeof raw.map === "string"
      ? readMap(beside(file, raw.map), [...machines.keys()], sources, placeOf(["map"]))
      : undefined;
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
  const listed = room.spawns.map(({ params = {}, ...spawn }, index) => {
    return { ...spawn, properties: Object.entries(params), place: () => placeOf(["spawns", index]) };
  });
  data.spawns = [...map.spawns, ...listed].flatMap((spawn) => checkSpawn(spawn, data, all, sources) ?? []);
  if (![...map.spawns, ...listed].some(({ kind }) => kind === "player")) {
    sources.error(placeOf(["map"]), "Players have nowhere to start.", "Add an object of class player to the map.");
  }
  for (const { name } of kinds.slice(1).filter(({ name }) => !data.spawns.some(({ kind }) => kind === name))) {
    sources.warn(
      placeOf(pathOf(name)),
      `Nothing spawns ${quote(name)}.`,
      "Add an object of that class to the map, or list it under spawns.",
    );
  }
  return { data, machines: all, code };
}

function checkSpawn(spawn: MapSpawn, data: GameData, machines: Machine[], sources: Sources): Spawn | undefined {
  const { kind, zone, path, properties, place: at } = spawn;
  const index = data.kinds.findIndex(({ name }) => name === kind);
  if (index < 0)
    return sources.error(
      at(),
      `Unknown kind ${quote(kind)}.`,
      suggest(
        kind,
        data.kinds.map(({ name }) => name),
      ),
    );

  const space = createSpace(data, 1);
  const movement = space.movementFor(data.kinds[index]);
  const x = Math.round(spawn.x);
  const written = Math.round(spawn.y);
  const described = `The ${kind} at ${x}, ${written}`;
  if (x < 0 || x >= space.width || written > space.height)
    return sources.error(at(), `${described} is outside the map.`, "Move it in.");
  // A spawn placed by eye is often a little into the floor.
  const { tileHeight } = data.map;
  const sunk = written % tileHeight;
  const y = sunk > 0 && movement.restingY(x, written - sunk) === written - sunk ? written - sunk : written;
  if (movement.overlapsWall(x, y)) {
    sources.warn(
      at(),
      `${described} overlaps a wall.`,
      "Move it so that its feet are on the floor and its body is clear.",
    );
  } else if (movement.isLost(movement.restingY(x, y))) {
    sources.warn(at(), `${described} has no floor under it.`, "Move it over solid tiles.");
  }
  return {
    kind,
    x,
    y,
    path: path?.map(Math.round),
    zone,
    params: spawnParams(properties, machines[index], at, sources),
  };
}
