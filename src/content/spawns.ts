import type { Machine } from "../fsm/index.js";
import { quote, suggest } from "../fsm/internal.js";
import { createSpace, type GameData, type Spawn } from "../world/internal.js";
import type { RoomFile } from "./room-file.js";
import type { Place, Sources } from "./sources.js";
import type { GameMap } from "./tiled/map.js";
import { footOf } from "./tiled/objects.js";
import type { MapSpawn } from "./tiled/spawns.js";
import { spawnParams } from "./wiring.js";

const LIKE_A_START = /player|hero|start|spawn/i;

interface Room {
  room: RoomFile;
  placeOf: (path: PropertyKey[]) => Place;
}

/** The spawns of the map and then of the room file, checked and in the world's coordinates. */
export function gatherSpawns(
  map: GameMap,
  { room, placeOf }: Room,
  data: GameData,
  machines: Machine[],
  sources: Sources,
): Spawn[] {
  // Edition 1 counts the room file's spawns from the world's corner, if that is left of or above Tiled's 0, 0.
  const { origin } = map;
  const from = room.edition === 1 && origin.x <= 0 && origin.y <= 0 ? origin : { x: 0, y: 0 };
  if ((from.x !== 0 || from.y !== 0) && room.spawns.length > 0) {
    sources.warn(
      placeOf(["spawns"]),
      `In edition 1 these spawns count from the map's corner, which Tiled shows at ${from.x}, ${from.y}.`,
      "Write edition: 2 to give them in Tiled's coordinates.",
    );
  }
  const listed = room.spawns.map(({ kind, x, y, path, params = {} }, index) => ({
    kind,
    x: x + from.x,
    y: y + from.y,
    path: path?.map((x) => x + from.x),
    properties: Object.entries(params),
    place: () => placeOf(["spawns", index]),
  }));
  const written: MapSpawn[] = [...map.spawns, ...listed];
  const check = spawnChecker(data, origin, machines, sources);
  const spawns = written.flatMap((spawn) => check(spawn) ?? []);
  // Another error may be why a spawn is missing.
  if (sources.problems.some(({ severity }) => severity === "error")) return spawns;

  for (const { name } of data.kinds.filter(({ name }) => !spawns.some(({ kind }) => kind === name))) {
    if (name === "player") {
      sources.error(placeOf(["map"]), "Players have nowhere to start.", startRemedy(map, from));
    } else {
      const remedy = "Add an object of that class to the map, or list it under spawns.";
      sources.warn(placeOf(["npcs", name]), `Nothing spawns ${quote(name)}.`, remedy);
    }
  }
  return spawns;
}

function startRemedy({ objects }: GameMap, from: GameMap["origin"]): string {
  const labels = objects.flatMap((shape) => [shape.className ?? "", shape.name].map((label) => ({ shape, label })));
  const likely =
    labels.find(({ label }) => /player/i.test(label)) ?? labels.find(({ label }) => LIKE_A_START.test(label));
  if (!likely) return "Add an object of class player to the map, or list a player under spawns.";
  const { x, y } = footOf(likely.shape);
  const listing = `spawns: [{ kind: player, x: ${x - from.x}, y: ${y - from.y} }]`;
  return `Give the map's ${quote(likely.label)} the class player, or write ${listing} in the room file.`;
}

function spawnChecker(data: GameData, origin: GameMap["origin"], machines: Machine[], sources: Sources) {
  const space = createSpace(data, 1);
  const names = data.kinds.map(({ name }) => name);
  const movements = data.kinds.map((kind) => space.movementFor(kind));
  return (spawn: MapSpawn): Spawn | undefined => {
    const { kind, zone, path, properties, place: at } = spawn;
    const index = names.indexOf(kind);
    if (index < 0) return sources.error(at(), `Unknown kind ${quote(kind)}.`, suggest(kind, names));

    const movement = movements[index];
    const x = Math.round(spawn.x) - origin.x;
    const written = Math.round(spawn.y) - origin.y;
    const described = `The ${kind} at ${x + origin.x}, ${written + origin.y}`;
    if (x < 0 || x >= space.width || written > space.height)
      return sources.error(at(), `${described} is outside the map.`, "Move it in.");
    // A spawn placed by eye is often a little into the floor.
    const sunk = written % data.map.tileHeight;
    const y = sunk > 0 && movement.restingY(x, written - sunk) === written - sunk ? written - sunk : written;
    // A map where nothing blocks has a warning of its own.
    const hasFloors = data.map.runs.length > 2;
    if (movement.overlapsWall(x, y)) {
      const remedy = "Move it so that its feet are on the floor and its body is clear.";
      sources.warn(at(), `${described} overlaps a wall.`, remedy);
    } else if (hasFloors && movement.isLost(movement.restingY(x, y))) {
      const remedy =
        "Move it over solid tiles. If it is over tiles, they are scenery: see what blocks in docs/maps.md.";
      sources.warn(at(), `${described} has no floor under it.`, remedy);
    }
    return {
      kind,
      x,
      y,
      path: path?.map((x) => Math.round(x) - origin.x),
      zone: zone && {
        left: zone.left - origin.x,
        top: zone.top - origin.y,
        right: zone.right - origin.x,
        bottom: zone.bottom - origin.y,
      },
      params: spawnParams(properties, machines[index], at, sources),
    };
  };
}
