import type { MachineDefinition } from "../../fsm/index.js";
import {
  isRaw,
  isSameType,
  Mistake,
  NUMBER,
  type Raw,
  readDeclaration,
  type Table,
  type Type,
} from "../../fsm/internal.js";
import { teamNames } from "../match/teams.js";

/* What a game's machines can name beside their own values. It is made from definitions that have not been checked yet. */

/** What other machines can read of the match. */
export interface MatchOutline {
  /** Each as it is declared. */
  params: Record<string, unknown>;
  states: string[];
}

/** What can be read of players and NPCs, as plain data. */
export interface KindsOutline {
  /** A name is listed once for each type that it has. */
  params: [name: string, type: Type][];
  states: string[];
  groups: string[];
}

export interface GameOutline {
  match?: MatchOutline;
  /** On a client, a table that is not public has its columns and no rows. */
  tables?: Record<string, Table & { isLacking?: boolean }>;
  /** Absent for a machine outside any game, in which any param or state may be read of others. */
  kinds?: KindsOutline;
}

export interface OutlinedKind {
  name: string;
  group?: string;
  definition: MachineDefinition;
}

export function outlineMatch(definition: MachineDefinition): MatchOutline {
  return { params: { ...definition.params }, states: statesOf(definition) };
}

/** What can be read of any of several maps' matches. Where two declare one param, the first stands. */
export function joinOutlines(outlines: (MatchOutline | undefined)[]): MatchOutline | undefined {
  const all = outlines.filter((outline) => outline !== undefined);
  if (all.length <= 1) return all[0];
  const params = Object.assign({}, ...all.map(({ params }) => params).reverse());
  return { params, states: [...new Set(all.flatMap(({ states }) => states))] };
}

export function outlineKinds(bodies: OutlinedKind[], teams: string[] | undefined): KindsOutline {
  const types = new Map<string, Type[]>();
  for (const { definition } of bodies) {
    for (const [name, written] of Object.entries(isRaw(definition.params) ? definition.params : {})) {
      const [type, known] = [declaredType(name, written), types.get(name) ?? []];
      if (!known.some((other) => isSameType(type, other))) types.set(name, [...known, type]);
    }
  }
  const groups = bodies.flatMap(({ name, group }) => (group === undefined ? [name] : [group, name]));
  return {
    params: [...types].flatMap(([name, all]) => all.map((type): [string, Type] => [name, type])),
    states: [...new Set(bodies.flatMap(({ definition }) => statesOf(definition)))],
    groups: [...new Set([...teamNames({ teams }), ...groups])],
  };
}

/** A declaration that is wrong is reported where it is written. */
export function declaredType(name: string, written: unknown): Type {
  try {
    return readDeclaration(name, written).type;
  } catch (error) {
    if (error instanceof Mistake) return NUMBER;
    throw error;
  }
}

function statesOf(body: unknown): string[] {
  const { states, regions } = isRaw(body) ? body : ({} as Raw);
  return Object.entries(Object(states ?? regions)).flatMap(([name, child]) => [name, ...statesOf(child)]);
}
