import { type Code, defineMachine, type Machine, type MachineDefinition, type Value } from "../fsm/index.js";
import type { Table } from "../fsm/internal.js";
import { reportingRuns, worldActions } from "./behaviour/actions.js";
import {
  type GameOutline,
  joinOutlines,
  type KindsOutline,
  type MatchOutline,
  outlineKinds,
  outlineMatch,
} from "./others/outline.js";
import { WorldVocabulary } from "./others/vocabulary.js";
import type { Place, Spawn, TileMap } from "./terrain/map.js";
import type { Look, Presentation } from "./presentation.js";

/** What is in a client's view stays until it is this much further out, so that pacing at the edge does not resend it. */
export const VIEW_MARGIN = 96;

export type Role = "player" | "npc" | "match";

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
  /** By default an NPC is on `monsters`, and a player on `heroes` or the smallest of the room's teams. */
  team?: string;
  /** In place of the room's. With 0 it flies. */
  gravity?: number;
  /** How far its members keep from the middles of others that have spacing. */
  spacing?: number;
  /** It notices only enemies within this many degrees about the way it faces, with no wall between. */
  fieldOfView?: number;
  /** The groups for which `touch` fires. If absent, an NPC feels players, and a player nobody. */
  touches?: string[];
  /** The group of all the kinds that one table makes, if it is one of them. */
  group?: string;
}

/** A game as plain data, which a recording stores. */
export interface GameData extends Presentation {
  name: string;
  /** Which of the game's maps this is. */
  mapName?: string;
  /** Whether each room of it has a map of its own. */
  isGenerated?: boolean;
  tickRate: number;
  maxPlayers: number;
  maxSpectators?: number;
  gravity: number;
  /** Bit n of a frame's mask is the nth of these. The first is always `cancel`. */
  buttons: string[];
  map: TileMap;
  /** The first is the default player. The match, if there is one, is the kind `match`. */
  kinds: Kind[];
  spawns: Spawn[];
  /** `side` if absent. With `none`, the map is one empty tile. */
  world?: "side" | "top" | "none";
  /** Whether players aim. */
  aim?: boolean;
  /** Whether players point at the world. */
  pointer?: boolean;
  /** The most seconds that a blow is judged in the past. None if absent. */
  rewind?: number;
  /** Beside the built-in ones. */
  teams?: string[];
  /** The triggers that a client may fire. */
  commands?: string[];
  /** The map's named objects. */
  places?: Place[];
  /** How many NPCs machines may add to those that the room starts with. */
  maxSpawned?: number;
  /** After a reload: what its machines were checked against, which may have kinds that this room lacks. */
  outline?: KindsOutline;
  /** What machines may read of the matches of the game's other maps. Here it is empty, and no state of it is active. */
  otherMatches?: MatchOutline;
  /** The tables that expressions read, by name. A client has only the public ones. */
  tables?: Record<string, Table>;
}

/** A game ready to run: its data, and a machine for each kind. */
export interface Rules {
  /** The room's settings, its map, its kinds and its spawns, as plain data. */
  data: GameData;
  /** One machine for each of `data.kinds`, in the same order. */
  machines: Machine[];
  /** The game's own actions, guards, behaviours and tasks: those of `module` and of `shared` together. */
  code?: Code;
  /** The part of the code that clients run too. */
  shared?: {
    /** As the server runs it. */
    code: Code;
    /** As the text of one browser module. */
    source: string;
  };
  /** @internal Every map by name. These rules are the first one's, and only they list the maps. */
  maps?: Map<string, GameMap>;
  /** The game's hook for a player who is joining. It may return what the player starts as, or throw to refuse it. */
  onJoin?(joining: { auth: unknown; options: Record<string, unknown> }): Seating | void | Promise<Seating | void>;
  /** The game's hook for a player who has left, with its kind and its last params. */
  onLeave?(leaving: { auth: unknown; kind: string; params: Record<string, Value> }): unknown;
}

/** One of the maps of a game. */
export interface GameMap {
  /** Those of a generated map have an empty one. */
  rules: Rules;
  /** The rules of one room of a generated map. Throws, with the cause, if the generator fails. */
  generate?(seed: number): Promise<Rules>;
}

/** What a player starts as. */
export interface Seating {
  /** By default, the first kind of player. */
  kind?: string;
  /** What others call it. By default, its id. */
  name?: string;
  /** The name of its team. By default, that of its kind, or else `heroes` or the smallest of the room's teams. */
  team?: string;
  /** Values that replace the starting values of its machine's params. */
  params?: Record<string, Value>;
}

/** The kinds that have a role, each with its index among all. */
export function kindsOf<K extends Pick<Kind, "role">>({ kinds }: { kinds: K[] }, role: Role): [number, K][] {
  return [...kinds.entries()].filter(([index, kind]) => (kind.role ?? (index === 0 ? "player" : "npc")) === role);
}

/** Defines a machine that may use the world's actions, and read what the outline has. */
export function defineWorldMachine(definition: MachineDefinition, code: Code = {}, outline: GameOutline = {}): Machine {
  const own = Object.entries(code.actions ?? {}).map(([name, action]) => [name, reportingRuns(name, action)]);
  const vocabulary = new WorldVocabulary(outline, definition);
  const all: Code = { ...code, actions: { ...worldActions, ...Object.fromEntries(own) }, vocabulary };
  return defineMachine(definition, all) as unknown as Machine;
}

export function outlineGame(data: GameData): GameOutline & { kinds: KindsOutline } {
  const match = kindsOf(data, "match").at(0)?.[1];
  const bodies = data.kinds.filter((kind) => kind !== match);
  return {
    match: joinOutlines([match && outlineMatch(match.definition), data.otherMatches]),
    tables: data.tables,
    kinds: data.outline ?? outlineKinds(bodies, data.teams),
  };
}

export function compileRules(data: GameData, code?: Code): Rules {
  const outline = outlineGame(data);
  return { data, machines: data.kinds.map((kind) => defineWorldMachine(kind.definition, code, outline)), code };
}

export function hasSameCode({ code: one }: Rules, { code: other }: Rules): boolean {
  return (["actions", "guards", "behaviours", "tasks"] as const).every((key) => one?.[key] === other?.[key]);
}
