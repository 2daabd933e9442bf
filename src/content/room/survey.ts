import type { MachineDefinition } from "../../fsm/index.js";
import type { Raw } from "../../fsm/internal.js";
import { defineWorldMachine, type GameOutline, outlineKinds } from "../../world/internal.js";
import { Sources } from "../source/sources.js";
import type { LoadedTables } from "../tables/tables.js";
import { readKinds } from "./kinds.js";

/** A first look at all of a game's kinds, since one machine can be checked only against what the others declare. */
export interface Survey {
  kinds: NonNullable<GameOutline["kinds"]>;
  /** The words that some machine writes after a dot, as in `target.hp`. */
  members: Set<string>;
  /** By kind, the group of the table that makes it. */
  groups: Map<string, string | undefined>;
}

/** It reports nothing: each problem is met again when the kinds are loaded. */
export function surveyKinds(
  roomFile: string,
  raw: Raw,
  tables: LoadedTables,
  matches: unknown[],
  { inline }: Sources,
): Survey {
  const written: MachineDefinition[] = [];
  const define = (definition: MachineDefinition) => {
    written.push(definition);
    return Object.assign(defineWorldMachine({ id: "survey" }), { definition });
  };
  const listed = readKinds(
    roomFile,
    { raw, locationOf: () => ({ file: roomFile }) },
    { define },
    tables,
    new Sources(inline),
  );
  const bodies = listed.map(({ name, row, machine }) => ({
    name,
    group: row?.group,
    definition: machine?.definition ?? { id: name },
  }));
  const teams = Array.isArray(raw.teams) ? raw.teams.map(String) : undefined;
  const members = JSON.stringify([written, matches]).matchAll(/\.([\p{ID_Continue}$]+)/gu);
  return {
    kinds: outlineKinds(bodies, teams),
    members: new Set(Array.from(members, ([, word]) => word)),
    groups: new Map(bodies.map(({ name, group }) => [name, group])),
  };
}
