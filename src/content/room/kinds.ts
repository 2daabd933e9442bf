import type { Machine } from "../../fsm/index.js";
import { quote, type Raw, suggest } from "../../fsm/internal.js";
import { type Kind, type Role } from "../../world/internal.js";
import { resolveBeside, machineFrom, readMachine } from "../machines/machines.js";
import type { KindSettings, CheckedRoom } from "./room-file.js";
import type { GameScope } from "./scope.js";
import type { Sources } from "../source/sources.js";

/** A kind as the room file lists it. */
export interface ListedKind {
  name: string;
  role: Role;
  /** The keys that lead to it in the room file. */
  path: string[];
  /** Undefined if it did not load. */
  machine: Machine | undefined;
}

export type LoadedKind = ListedKind & { machine: Machine };

/**
 * The players' classes, the NPCs and the match. They are taken from the file as written, so that their machines are
 * checked even if a setting is wrong.
 */
export function readKinds(file: string, raw: Raw, scope: GameScope, sources: Sources): ListedKind[] {
  const read = (role: Role, path: string[], settings: unknown): ListedKind => {
    const written = Object(settings).machine;
    const location = sources.locationAtPath(raw, [...path, "machine"]);
    // onLeave is given all of a player's params.
    const isReadElsewhere = () => role === "player" && scope.onLeave !== undefined;
    // An NPC may share a player's file.
    const commandsOf = role === "player" ? scope.commandsOf : undefined;
    const machine =
      typeof written === "string"
        ? readMachine(resolveBeside(file, written), { ...scope, isReadElsewhere, commandsOf }, sources, location)
        : undefined;
    return { name: path.at(-1)!, role, path, machine };
  };
  const readAll = (role: Role, key: string) =>
    Object.entries(Object(raw[key])).map(([name, settings]) => read(role, [key, name], settings));
  const kinds = [
    ...(raw.players ? readAll("player", "players") : [read("player", ["player"], raw.player)]),
    ...readAll("npc", "npcs"),
  ];
  if (scope.matchDefinition === undefined) return kinds;

  const isReadElsewhere = (param: string) =>
    kinds.some(
      ({ machine }) => machine?.model.inputs.some(({ form, names }) => form === "." && names[1] === param) ?? true,
    );
  const machine = machineFrom(
    scope.matchDefinition,
    resolveBeside(file, raw.match as string),
    { ...scope, isReadElsewhere },
    sources,
  );
  return [...kinds, { name: "match", role: "match", path: ["match"], machine }];
}

export function describeKind(
  { name, role, path, machine }: LoadedKind,
  { room, locationOf }: CheckedRoom,
  sources: Sources,
): Kind {
  const { definition, model } = machine;
  if (role === "match") return { name, role, definition, width: 1, height: 1, range: 1, look: {} };
  const settings: KindSettings = role === "npc" ? room.npcs[name] : (room.players?.[name] ?? room.player!);
  const { width, height, range, shape, color, poses, team, gravity, spacing } = settings;
  for (const state of Object.keys(poses ?? {}).filter((state) => !model.statesByName.has(state))) {
    const remedy = suggest(state, model.statesByName.keys());
    sources.warn(locationOf([...path, "poses", state]), `${name} has no state ${quote(state)}.`, remedy);
  }
  return { name, definition, width, height, range, look: { shape, color, poses }, role, team, gravity, spacing };
}
