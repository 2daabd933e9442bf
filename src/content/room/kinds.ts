import { resolve } from "node:path";
import type { Machine } from "../../fsm/index.js";
import { quote, type Raw, suggest } from "../../fsm/internal.js";
import { type Kind, MAX_KINDS, type Role } from "../../world/internal.js";
import type { LookSettings } from "../art/look.js";
import type { NamedFile } from "../code/code.js";
import { includesIn } from "../machines/links.js";
import { resolveBeside, machineFrom, readMachine } from "../machines/machines.js";
import type { KindSettings, RoomFile, UncheckedRoom } from "./room-file.js";
import type { GameScope } from "./scope.js";
import type { SourceLocation, Sources } from "../source/sources.js";
import { TableKinds } from "./table-kinds.js";
import type { LoadedTables } from "../tables/tables.js";

/** A kind as the room file lists it. */
export interface ListedKind {
  name: string;
  role: Role;
  /** The keys that lead to it, or to its group, in the room file. */
  path: string[];
  /** Undefined if it did not load. */
  machine: Machine | undefined;
  /** For a match, the maps that it runs. */
  maps?: string[];
  /** Set if it is a row of a table. */
  row?: {
    group: string;
    /** What its cells set, in place of the group's settings. */
    settings: Partial<KindSettings>;
    look?: LookSettings;
    /** Whether an earlier row has the same machine but for its values, which makes it needless to check. */
    isRepeat: boolean;
  };
  /** Where it is written, or one of its settings. */
  locationOf(...keys: string[]): SourceLocation;
}

export type LoadedKind = ListedKind & { machine: Machine };

/**
 * The players' classes, the NPCs and the matches. They are taken from the file as written, so that their machines are
 * checked even if a setting is wrong.
 */
export function readKinds(
  file: string,
  { raw, locationOf }: Pick<UncheckedRoom, "raw" | "locationOf">,
  scope: GameScope,
  tables: LoadedTables,
  sources: Sources,
): ListedKind[] {
  const entries = entriesOf(raw);
  const { matches = [] } = scope;
  const rowsOf = ({ table }: Raw) => tables.get(table as string)?.table.keys.length ?? 1;
  const count = entries.reduce((sum, { settings }) => sum + rowsOf(settings), Number(matches.length > 0));

  const kinds = entries.flatMap(({ role, path, settings }): ListedKind[] => {
    const listed = {
      name: path.at(-1)!,
      role,
      path,
      locationOf: (...keys: string[]) => locationOf([...path, ...keys]),
    };
    const own =
      typeof settings.machine === "string"
        ? { path: resolveBeside(file, settings.machine), location: listed.locationOf("machine") }
        : undefined;
    const kindScope = {
      ...scope,
      // onLeave is given all of a player's params.
      isReadElsewhere: (param: string) =>
        (role === "player" && scope.onLeave !== undefined) || scope.isReadElsewhere?.(param) === true,
      // An NPC may share a player's file.
      commandsOf: role === "player" ? scope.commandsOf : undefined,
      partsOf: undefined,
    };
    const read = (machine: NamedFile | undefined = own, parts: NamedFile[] = []) => {
      const partsOf = () => [...parts, ...partsOfKind(settings, file, raw, sources)];
      return machine && readMachine(machine.path, { ...kindScope, partsOf }, sources, machine.location);
    };
    if (role !== "npc" || typeof settings.table !== "string") return [{ ...listed, machine: read() }];

    if (count > MAX_KINDS) {
      const message = `With this table the game has ${count} kinds.`;
      sources.error(listed.locationOf("table"), message, `Keep them within ${MAX_KINDS}.`);
      return [{ ...listed, machine: undefined }];
    }
    const group = { ...listed, roomFile: file, scope: kindScope, readMachine: read, hasMachine: own !== undefined };
    return new TableKinds(group, tables.get(settings.table)!, sources).read();
  });

  const isReadElsewhere = (param: string) =>
    kinds.some(
      ({ machine }) => machine?.model.inputs.some(({ form, names }) => form === "." && names[1] === param) ?? true,
    );
  return kinds.concat(
    matches.map(({ definition, file, maps, path }) => ({
      name: "match",
      role: "match",
      path,
      maps,
      machine: machineFrom(definition, file, { ...scope, isReadElsewhere, partsOf: undefined }, sources),
      locationOf: () => locationOf(path),
    })),
  );
}

/** Reports each `table` of an NPC that the room file lacks. Returns whether there is none. */
export function checkKindTables(raw: Raw, tables: LoadedTables, sources: Sources): boolean {
  const unknown = entriesOf(raw).filter(
    ({ role, settings: { table } }) => role === "npc" && typeof table === "string" && !tables.has(table),
  );
  for (const { settings } of unknown) {
    const remedy = suggest(settings.table, tables.keys(), "Name its file under tables.");
    sources.error(sources.locationOf([settings, "table"]), `Unknown table ${quote(settings.table)}.`, remedy);
  }
  return unknown.length === 0;
}

/** The players' classes and the NPCs, as the room file has them. */
function entriesOf(raw: Raw): { role: Role; path: string[]; settings: Raw }[] {
  const entry = (role: Role, path: string[], settings: unknown) => ({ role, path, settings: Object(settings) });
  const all = (role: Role, key: string) =>
    Object.entries(Object(raw[key])).map(([name, settings]) => entry(role, [key, name], settings));
  return [
    ...(raw.players ? all("player", "players") : [entry("player", ["player"], raw.player)]),
    ...all("npc", "npcs"),
  ];
}

/** A kind's parts and then the room's. The check of the room file reports a list that is wrong. */
function partsOfKind(settings: Raw, roomFile: string, raw: Raw, sources: Sources): NamedFile[] {
  return [settings, raw].flatMap((map) => includesIn(map, roomFile, sources) ?? []);
}

/** By the full path of a machine, the parts that the room file gives to every kind that has it. */
export function partsByMachine(roomFile: string, raw: Raw, sources: Sources): Map<string, NamedFile[]> {
  const byMachine = new Map<string, NamedFile[]>();
  for (const { settings } of entriesOf(raw)) {
    if (typeof settings.machine !== "string") continue;
    const file = resolve(resolveBeside(roomFile, settings.machine));
    const parts = partsOfKind(settings, roomFile, raw, sources);
    byMachine.set(file, byMachine.get(file)?.filter(({ path }) => parts.some((part) => part.path === path)) ?? parts);
  }
  return byMachine;
}

/** The kind's settings in the room file, with those of its row over them. */
export function settingsOf({ role, path, row }: ListedKind, room: RoomFile): KindSettings {
  const settings = role === "npc" ? room.npcs[path[1]] : (room.players?.[path[1]] ?? room.player!);
  const look = row?.look ? { ...row.look, ...settings.look, sheet: row.look.sheet } : settings.look;
  return { ...settings, ...row?.settings, look };
}

export function describeKind(kind: LoadedKind, room: RoomFile, sources: Sources): Kind {
  const { name, role, row, machine } = kind;
  const { definition, model } = machine;
  if (role === "match") return { name, role, definition, width: 1, height: 1, range: 1, look: {} };
  const { width, height, range, shape, color, poses, team, gravity, spacing, fieldOfView, touches } = settingsOf(
    kind,
    room,
  );
  for (const state of Object.keys(poses ?? {}).filter((state) => !model.statesByName.has(state))) {
    const remedy = suggest(state, model.statesByName.keys());
    sources.warn(kind.locationOf("poses", state), `${row?.group ?? name} has no state ${quote(state)}.`, remedy);
  }
  const look = { shape, color, poses };
  return {
    name,
    definition,
    width,
    height,
    range,
    look,
    role,
    team,
    gravity,
    spacing,
    fieldOfView,
    touches,
    ...(row && { group: row.group }),
  };
}
