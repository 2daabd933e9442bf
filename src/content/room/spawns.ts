import type { Code } from "../../fsm/index.js";
import { quote, suggest } from "../../fsm/internal.js";
import { Space, type GameData, type Place, type Spawn, teamNames } from "../../world/internal.js";
import { worldCalls } from "../checks/calls.js";
import type { LoadedKind } from "./kinds.js";
import type { MapSettings } from "./room-file.js";
import type { SourceLocation, Sources } from "../source/sources.js";
import type { GameMap } from "../tiled/map.js";
import { footOf, outlineOf } from "../tiled/objects.js";
import type { MapSpawn } from "../tiled/spawns.js";
import { spawnParams } from "../checks/wiring.js";

const LIKELY_START = /player|hero|start|spawn/i;

/** What the room file says of one map's spawns. */
export interface ListedSpawns {
  spawns: MapSettings["spawns"];
  locationOf(key: string, ...path: PropertyKey[]): SourceLocation;
}

/** The spawns of the map and then of the room file, checked and in the world's coordinates. */
export function gatherSpawns(
  map: GameMap,
  { spawns: inRoomFile, locationOf }: ListedSpawns,
  data: GameData,
  kinds: LoadedKind[],
  sources: Sources,
): Spawn[] {
  const { origin } = map;
  const listed = inRoomFile.map(({ kind, name, x = 0, y = 0, path, params = {} }, index) => ({
    kind,
    name,
    x,
    y,
    path: path?.map((point) => (typeof point === "number" ? { x: point, y } : point)),
    properties: Object.entries(params),
    location: () => locationOf("spawns", index),
  }));
  const written: MapSpawn[] = [...map.spawns, ...listed];
  const check = spawnChecker(data, origin, kinds, sources);
  const spawns = written.flatMap((spawn) => check(spawn) ?? []);
  // Another error may be why a spawn is missing.
  if (sources.hasErrors) return spawns;

  const spawnKinds = new Set(spawns.map(({ kind }) => kind));
  kinds.forEach(({ name, role }, index) => {
    if (role !== "player" || data.world === "none" || spawnKinds.has(name) || spawnKinds.has("player")) return;
    const { team } = data.kinds[index];
    const teams = team !== undefined ? [team] : data.teams?.length ? data.teams : ["heroes"];
    const teamWithoutStart = teams.find((team) => !spawnKinds.has(team));
    if (teamWithoutStart === undefined) return;
    const isAlone = kinds.filter(({ role }) => role === "player").length === 1;
    const who = teams.some((team) => spawnKinds.has(team))
      ? `Players on ${quote(teamWithoutStart)}`
      : isAlone
        ? "Players"
        : `Players of class ${quote(name)}`;
    sources.error(locationOf("map"), `${who} have nowhere to start.`, startRemedy(map));
  });
  return spawns;
}

export function warnOfUnspawned(spawns: Spawn[], kinds: LoadedKind[], code: Code | undefined, sources: Sources): void {
  // Code can spawn any kind, and another error may be why a spawn is missing.
  if (code?.actions || code?.behaviours || sources.hasErrors) return;
  const calls = kinds
    .flatMap(({ machine }) => worldCalls(machine, code))
    .filter(({ argument }) => Object(argument).kind !== undefined);
  // So can an expression.
  if (calls.some(({ argument, names }) => !names.includes(Object(argument).kind))) return;
  const spawned = new Set([...spawns, ...calls.map(({ argument }) => Object(argument))].map(({ kind }) => kind));
  // A table may well have rows that are not in use.
  const used = new Set(kinds.filter(({ name }) => spawned.has(name)).map(({ path }) => path));
  for (const { name, path, row, locationOf } of kinds.filter(({ role }) => role === "npc")) {
    if (used.has(path)) continue;
    used.add(path);
    const remedy = `Add an object of ${row ? `a class such as ${quote(name)}` : "that class"} to the map, or list it under spawns.`;
    sources.warn(locationOf(), `Nothing spawns ${quote(path[1])}.`, remedy);
  }
}

/** Each named object and spawn, in the world's coordinates. */
export function gatherPlaces({ places, origin }: GameMap, spawns: Spawn[]): Place[] {
  const marks = places.map((shape) => {
    const { x, y } = footOf(shape);
    const place: Place = { name: shape.name, x: Math.round(x) - origin.x, y: Math.round(y) - origin.y };
    if (shape.form === "line" || shape.isArea)
      place.points = outlineOf(shape).map(({ x, y }) => [x - origin.x, y - origin.y]);
    if (shape.isArea) place.isArea = true;
    return place;
  });
  return [...marks, ...spawns.flatMap(({ name, x, y }) => (name === undefined ? [] : { name, x, y }))];
}

function startRemedy({ objects }: GameMap): string {
  const labels = objects.flatMap((shape) => [shape.className ?? "", shape.name].map((label) => ({ shape, label })));
  const likely =
    labels.find(({ label }) => /player/i.test(label)) ?? labels.find(({ label }) => LIKELY_START.test(label));
  if (!likely) return "Add an object of class player to the map, or list a player under spawns.";
  const { x, y } = footOf(likely.shape);
  const listing = `spawns: [{ kind: player, x: ${x}, y: ${y} }]`;
  return `Give the map's ${quote(likely.label)} the class player, or write ${listing} in the room file.`;
}

/** Whether feet at `y` are in a floor whose top is `floorY`: inside a wall, or in a platform with no nearer floor below. */
function isSunk(movement: ReturnType<Space["movementFor"]>, x: number, y: number, floorY: number): boolean {
  if (y <= floorY || movement.restingY(x, floorY) !== floorY || movement.overlapsWall(x, floorY)) return false;
  return movement.overlapsWall(x, y) || movement.restingY(x, y) - y > y - floorY;
}

function spawnChecker(data: GameData, origin: GameMap["origin"], kinds: LoadedKind[], sources: Sources) {
  const space = new Space(data, 1);
  const isTop = data.world === "top";
  const players = kinds.filter(({ role }) => role === "player");
  const starts = ["player", ...teamNames(data)];
  /** For each name that a spawn may give, the kinds that may start there. */
  const users = new Map([
    ...starts.map((name): [string, LoadedKind[]] => [name, players]),
    ...kinds
      .filter(({ role, name }) => role !== "match" && name !== "player")
      .map((kind): [string, LoadedKind[]] => [kind.name, [kind]]),
  ]);
  let hasSuggestedTop = false;
  const movements = data.kinds.map((kind) => space.movementFor(kind));
  return (spawn: MapSpawn): Spawn | undefined => {
    const { kind, zone, path, properties, location: at } = spawn;
    const using = users.get(kind);
    if (!using) return sources.error(at(), `Unknown kind ${quote(kind)}.`, suggest(kind, users.keys()));
    const named = spawn.name !== undefined && { name: spawn.name };
    const readParams = () =>
      spawnParams(
        properties,
        using.map(({ machine }) => machine),
        at,
        sources,
      );
    if (data.world === "none") return { kind, ...named, x: 0, y: 0, params: readParams() };

    const index = kinds.indexOf(using[0]);
    const movement = movements[index];
    const x = Math.round(spawn.x) - origin.x;
    const written = Math.round(spawn.y) - origin.y;
    const described = `The ${kind} at ${x + origin.x}, ${written + origin.y}`;
    if (x < 0 || x >= space.width || written > space.height || (isTop && written < 0))
      return sources.error(at(), `${described} is outside the map.`, "Move it in.");
    // A spawn placed by eye is often a little into the floor.
    const tileTop = written - (written % data.map.tileHeight);
    const isLifted = !isTop && using.some((user) => isSunk(movements[kinds.indexOf(user)], x, written, tileTop));
    const y = isLifted ? tileTop : written;
    // A map where nothing blocks has a warning of its own.
    const hasFloors = !isTop && data.map.runs.length > 2;
    if (movement.overlapsWall(x, y)) {
      const remedy = isTop
        ? "Move it so that its body, which is a box above that point, is clear of walls and of the map's edges."
        : "Move it so that its feet are on the floor and its body is clear.";
      sources.warn(at(), `${described} overlaps a wall.`, remedy);
    } else if (hasFloors && data.kinds[index].gravity !== 0 && movement.restingY(x, y) >= movement.pitY) {
      // If world: top was forgotten, every spawn has this problem.
      const remedy = [
        "Move it over solid tiles. If it is over tiles, they are scenery: see what blocks in docs/maps.md.",
        ...(data.world ? [] : ["If the game is seen from above, write world: top in the room file."]),
      ];
      if (!hasSuggestedTop) sources.warn(at(), `${described} has no floor under it.`, remedy.join(" "));
      hasSuggestedTop = !data.world;
    }
    return {
      kind,
      ...named,
      x,
      y,
      path: path?.map(({ x }) => Math.round(x) - origin.x),
      ...(isTop && path && { pathY: path.map(({ y }) => Math.round(y) - origin.y) }),
      zone: zone && {
        left: zone.left - origin.x,
        top: zone.top - origin.y,
        right: zone.right - origin.x,
        bottom: zone.bottom - origin.y,
      },
      params: readParams(),
    };
  };
}
