import { type Code, defineMachine, type Machine, type MachineDefinition } from "../fsm/index.js";
import { worldActions } from "./actions.js";
import type { Spawn, TileMap } from "./map.js";
import type { Look, Presentation } from "./presentation.js";

export type Role = "player" | "npc";

export interface Kind {
  name: string;
  /** If absent, the first kind is the player and the others are NPCs. */
  role?: Role;
  definition: MachineDefinition;
  width: number;
  height: number;
  /** How far off it notices a player. */
  range: number;
  look: Look;
}

/** A game as plain data, which a recording stores. */
export interface GameData extends Presentation {
  name: string;
  /** 1 if absent. */
  edition?: number;
  tickRate: number;
  maxPlayers: number;
  gravity: number;
  /** Bit n of a frame's mask is the nth of these. The first is always `cancel`. */
  buttons: string[];
  map: TileMap;
  /** The first is the player. */
  kinds: Kind[];
  spawns: Spawn[];
}

/** A game ready to run: its data, and a machine for each kind. */
export interface Rules {
  data: GameData;
  machines: Machine[];
  /** The game's own actions, guards and behaviours. */
  code?: Code;
}

/** The kinds that have a role, each with its index among all. */
export function kindsOf<K extends Pick<Kind, "role">>({ kinds }: { kinds: K[] }, role: Role): [number, K][] {
  return [...kinds.entries()].filter(([index, kind]) => (kind.role ?? (index === 0 ? "player" : "npc")) === role);
}

/** Defines a machine that may use the world's actions. */
export function defineWorldMachine(definition: MachineDefinition, code: Code = {}): Machine {
  return defineMachine(definition, { ...code, actions: { ...worldActions, ...code.actions } }) as unknown as Machine;
}

export function compileRules(data: GameData, code?: Code): Rules {
  return { data, machines: data.kinds.map((kind) => defineWorldMachine(kind.definition, code)), code };
}
