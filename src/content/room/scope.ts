import { resolve } from "node:path";
import type { MachineDefinition } from "../../fsm/index.js";
import { isRaw, type Raw } from "../../fsm/internal.js";
import { outlineMatch } from "../../world/internal.js";
import { type GameCode, type NamedFile, readCode } from "../code/code.js";
import { readDocument } from "../source/document.js";
import { resolveBeside, readDefinition, type Scope } from "../machines/machines.js";
import { partsOfFile } from "./kinds.js";
import { type Survey, surveyKinds } from "./survey.js";
import { type LoadedTables, readTables, tablesOf } from "../tables/tables.js";
import type { Sources } from "../source/sources.js";

export interface GameScope extends Scope, GameCode {
  /** Not yet checked. */
  matchDefinition?: MachineDefinition;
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
export async function readScope(
  roomFile: string,
  sources: Sources,
  raw: Raw = Object(readDocument(roomFile, sources)),
): Promise<GameScope | undefined> {
  const [module, shared, match] = ["module", "shared", "match"].map((key) => namedFile(roomFile, raw, key, sources));
  const code = await readCode({ module, shared }, sources);
  const matchDefinition = match && readDefinition(match.path, sources, match.location);
  const tables = readTables(roomFile, raw, sources);
  if (!code || (match && matchDefinition === undefined) || [...tables.values()].includes(undefined)) return undefined;
  let survey: Survey | undefined;
  // It reads every machine once more, which few games need.
  const surveyed = () => (survey ??= surveyKinds(roomFile, raw, tables, matchDefinition));
  return {
    ...code,
    matchDefinition,
    tables,
    outline: {
      match: isRaw(matchDefinition) ? outlineMatch(matchDefinition) : undefined,
      tables: tablesOf(tables),
      get kinds() {
        return surveyed().kinds;
      },
    },
    isReadElsewhere: (param) => surveyed().members.has(param),
    partsOf: (file) => partsOfFile(file, roomFile, raw, sources),
    commandsOf: (file) => (Array.isArray(raw.commands) && takesCommands(file, roomFile, raw) ? raw.commands : []),
  };
}

/** Whether this file is the machine of a player or of the match. */
function takesCommands(file: string, roomFile: string, raw: Raw): boolean {
  const classes = [raw.player, ...Object.values(Object(raw.players))];
  return [raw.match, ...classes.map((settings) => Object(settings).machine)].some(
    (path) => typeof path === "string" && resolve(resolveBeside(roomFile, path)) === resolve(file),
  );
}
