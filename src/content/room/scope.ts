import { resolve } from "node:path";
import type { MachineDefinition } from "../../fsm/index.js";
import { isRaw, type Raw } from "../../fsm/internal.js";
import { joinOutlines, outlineMatch } from "../../world/internal.js";
import { type GameCode, type NamedFile, readCode } from "../code/code.js";
import { resolveBeside, readDefinition, type Scope } from "../machines/machines.js";
import { checkKindTables, partsByMachine } from "./kinds.js";
import { generatorsOf, mapEntries } from "./maps.js";
import { readRoomData } from "./room-file.js";
import { type Survey, surveyKinds } from "./survey.js";
import { type LoadedTables, readTables, tablesOf } from "../tables/tables.js";
import type { Sources } from "../source/sources.js";

/** The match of one or more maps. */
export interface WrittenMatch {
  file: string;
  /** Not yet checked. */
  definition: MachineDefinition | undefined;
  maps: string[];
  /** The keys that first name it in the room file. */
  path: string[];
}

export interface GameScope extends Scope, GameCode {
  matches?: WrittenMatch[];
  tables?: LoadedTables;
}

/** The file that a key of a room file names, if any. */
export function namedFile(roomFile: string, raw: Raw, key: string, sources: Sources): NamedFile | undefined {
  const path = raw[key];
  return typeof path === "string"
    ? { path: resolveBeside(roomFile, path), location: sources.locationOf([raw, key]) }
    : undefined;
}

/** What the machines of a game can name. Undefined if its code, its match or a table cannot be read. */
export async function readScope(roomFile: string, sources: Sources, written?: Raw): Promise<GameScope | undefined> {
  const data = written ?? (await readRoomData(roomFile, sources));
  if (data === undefined) return undefined;
  const raw: Raw = Object(data);
  const [module, shared] = ["module", "shared"].map((key) => namedFile(roomFile, raw, key, sources));
  const code = await readCode({ module, shared, generators: generatorsOf(raw) }, sources);
  const matches = readMatches(roomFile, raw, sources);
  const definitions = matches.map(({ definition }) => definition);
  const tables = readTables(roomFile, raw, sources);
  if (!checkKindTables(raw, tables, sources) || !code || [...definitions, ...tables.values()].includes(undefined))
    return undefined;
  let parts: Map<string, NamedFile[]> | undefined;
  let survey: Survey | undefined;
  // It reads every machine once more, which few games need.
  const surveyed = () => (survey ??= surveyKinds(roomFile, raw, tables, definitions, sources));
  return {
    ...code,
    matches,
    tables,
    outline: {
      match: joinOutlines(definitions.flatMap((definition) => (isRaw(definition) ? outlineMatch(definition) : []))),
      tables: tablesOf(tables),
      get kinds() {
        return surveyed().kinds;
      },
    },
    groupOf: (kind) => surveyed().groups.get(kind),
    isReadElsewhere: (param) => surveyed().members.has(param),
    partsOf: (file) => (parts ??= partsByMachine(roomFile, raw, sources)).get(resolve(file)) ?? [],
    commandsOf: (file) => (Array.isArray(raw.commands) && takesCommands(file, roomFile, raw) ? raw.commands : []),
  };
}

function readMatches(roomFile: string, raw: Raw, sources: Sources): WrittenMatch[] {
  const matches = new Map<string, WrittenMatch>();
  for (const { name, settings, pathOf } of mapEntries(raw)) {
    if (typeof settings.match !== "string") continue;
    const [file, path] = [resolveBeside(roomFile, settings.match), pathOf("match")];
    if (!matches.has(file))
      matches.set(file, {
        file,
        definition: readDefinition(file, sources, sources.locationAtPath(raw, path)),
        maps: [],
        path,
      });
    matches.get(file)!.maps.push(name);
  }
  return [...matches.values()];
}

/** Whether this file is the machine of a player or of a match. */
function takesCommands(file: string, roomFile: string, raw: Raw): boolean {
  const classes = [raw.player, ...Object.values(Object(raw.players))];
  const matches = mapEntries(raw).map(({ settings }) => settings.match);
  return [...matches, ...classes.map((settings) => Object(settings).machine)].some(
    (path) => typeof path === "string" && resolve(resolveBeside(roomFile, path)) === resolve(file),
  );
}
