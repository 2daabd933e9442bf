import type { GameData, Kind } from "../world/internal.js";

/** The answer to the request `game`: enough to draw it and to predict the own player, and no NPC's machine. */
export interface GameInfo extends Omit<GameData, "kinds"> {
  kinds: (Omit<Kind, "definition" | "range"> & Partial<Kind>)[];
  copies: number;
  revision: number;
  checkpointVersion: number;
  /** Why the player cannot be predicted, if it cannot. */
  serverOnly?: string;
}
