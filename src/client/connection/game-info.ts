import type { MachineDefinition, Shape, Value } from "../../fsm/index.js";
import type { GameData, Kind, MatchOutline } from "../../world/internal.js";

/** A trigger that this client may fire. Each field has its default, which gives its type. */
export interface Command {
  name: string;
  fields: Record<string, Value>;
}

/** What a renderer needs of a kind. */
export type KindLook = Required<Pick<Kind, "name" | "role" | "width" | "height" | "look">>;

/** What a player's machine uses of the game's own code, beside shared guards and behaviours. */
export interface CodeOutline {
  /** The actions of `module`. Their arguments are still worked out, since one may draw a random number. */
  skipped: { name: string; takes?: Shape }[];
  tasks: string[];
  sharedActions: string[];
}

export interface DescribedKind extends KindLook, Pick<Kind, "gravity"> {
  /** The rest is for classes of players only. */
  commands?: Command[];
  /** Both are there if it can be predicted. */
  definition?: MachineDefinition;
  code?: CodeOutline;
  /** Why it cannot be, otherwise. */
  serverOnly?: string;
}

/** The answer to the request `game`: enough to draw it and to predict a player, and no NPC's or match's machine. */
export interface GameInfo extends Omit<GameData, "kinds"> {
  kinds: DescribedKind[];
  /** With only its synced params. */
  match?: MatchOutline;
  /** A hash of the shared code, if there is any. */
  sharedVersion?: string;
  copies: number;
  revision: number;
  checkpointVersion: number;
  /** For how long the seat of a client that dropped is held. */
  reconnectSeconds?: number;
  /** Whether the room outlives its process. */
  kept?: boolean;
}
