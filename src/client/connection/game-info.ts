import type { MachineDefinition, Shape, Value } from "../../fsm/index.js";
import type { CommandForm } from "../../protocol/internal.js";
import type { GameData, GameOutline, Kind } from "../../world/internal.js";

/** A trigger that this client may send with `Game.fire`. */
export interface Command {
  /** The trigger's name. */
  name: string;
  /** The default of each field, which also gives its type. */
  fields: Record<string, Value>;
}

/** What a renderer needs to know of a kind: its name, role, size and look. */
export type KindLook = Required<Pick<Kind, "name" | "role" | "width" | "height" | "look">>;

/** The parts of the game's own code that a player's machine uses, other than shared guards and behaviours. */
export interface CodeOutline {
  /**
   * Server-only actions, which the client skips. Their arguments are still evaluated, since one may draw a random
   * number.
   */
  skipped: { name: string; takes?: Shape }[];
  tasks: string[];
  sharedActions: string[];
}

export interface DescribedKind extends KindLook, Pick<Kind, "gravity"> {
  /** The slots of its synced params that hold refs, such as `turn` or `chat[].who`. */
  refs?: string[];
  /** Those that hold what players wrote, to which no label applies. */
  typed?: string[];
  /** This and the fields below are set only for classes of players. */
  commands?: Command[];
  /** By command, when it may be taken and how its fields are filled in. */
  forms?: Record<string, CommandForm>;
  /** `definition` and `code` are set if the class can be predicted. */
  definition?: MachineDefinition;
  code?: CodeOutline;
  /** Why the class cannot be predicted. */
  serverOnly?: string;
}

/** The answer to the request `game`: enough to draw it and to predict a player, and no NPC's or match's machine. */
export interface GameInfo extends Omit<GameData, "kinds" | "outline"> {
  kinds: DescribedKind[];
  /** The match's states and synced params, and the names that players' machines read of others and of private tables. */
  outline: GameOutline;
  /** A hash of the shared code, if there is any. */
  sharedVersion?: string;
  copies: number;
  revision: number;
  checkpointVersion: number;
  /** For how long the seat of a client that dropped is held. */
  reconnectSeconds?: number;
  /** Whether the room outlives its process. */
  kept?: boolean;
  /** Whether the room is an instance, which only a travel leads into. */
  isPrivate?: boolean;
  /** Whether the game's map or settings have been edited since the room opened. Such a room takes no newcomers. */
  isOutdated: boolean;
}

/** What a client checks its player's machine against. */
export function outlineOf({ outline, tables }: Pick<GameInfo, "outline" | "tables">): GameOutline {
  return { ...outline, tables: { ...outline.tables, ...tables } };
}
