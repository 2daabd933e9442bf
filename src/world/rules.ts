import { type Code, defineMachine, type Machine, type MachineDefinition, type Value } from "../fsm/index.js";
import { worldActions } from "./actions.js";

/* A game as plain data, which a recording stores and a client is sent part of. Lengths are whole pixels, y down. */

export const enum Tile {
  Empty,
  Solid,
  /** Stood on from above, passed through from below and the sides. */
  Platform,
}

export interface TileMap {
  columns: number;
  rows: number;
  tileWidth: number;
  tileHeight: number;
  /** Row by row, as pairs of a tile (0 empty, 1 solid, 2 platform) and how many of it. */
  runs: number[];
}

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Where an entity starts and respawns, by the middle of its feet. */
export interface Spawn {
  kind: string;
  x: number;
  y: number;
  /** The x of each patrol point. */
  path?: number[];
  zone?: Box;
  params?: Record<string, Value>;
}

/** How the page draws a kind. */
export interface Look {
  shape?: string;
  color?: string;
  /** A pose for each state that is not named after one. */
  poses?: Record<string, string>;
}

export interface Kind {
  name: string;
  definition: MachineDefinition;
  width: number;
  height: number;
  /** How far off it notices a player. */
  range: number;
  look: Look;
}

export interface GameData {
  name: string;
  tickRate: number;
  patchEvery: number;
  maxPlayers: number;
  gravity: number;
  view: { width: number; height: number };
  /** Bit n of a frame's mask is the nth of these. The first is always `cancel`. */
  buttons: string[];
  /** The `KeyboardEvent.code`s for each button, and for left, right, up and down. */
  keys: Record<string, string[]>;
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

/** Defines a machine that may use the world's actions. */
export function defineWorldMachine(definition: MachineDefinition, code: Code = {}): Machine {
  return defineMachine(definition, { ...code, actions: { ...worldActions, ...code.actions } }) as unknown as Machine;
}

export function compileRules(data: GameData, code?: Code): Rules {
  return { data, machines: data.kinds.map((kind) => defineWorldMachine(kind.definition, code)), code };
}

/** What a client is told of a game: enough to draw it and to predict its own player, and nothing of the NPCs' minds. */
export interface GameInfo extends Omit<GameData, "kinds"> {
  kinds: (Omit<Kind, "definition" | "range"> & Partial<Kind>)[];
  copies: number;
  revision: number;
  checkpointVersion: number;
  /** Why the player cannot be predicted, if it cannot. */
  serverOnly?: string;
}
