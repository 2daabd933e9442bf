import type { GameInfo } from "../../client/internal.js";
import type { Fault, Value } from "../../fsm/index.js";
import type { InputQueue } from "../../sync/index.js";
import type { Frame } from "../../world/index.js";
import type { SavedWorld } from "../../world/internal.js";

/** What a session needs to go on from where another process stopped. */
export interface SavedSession {
  world: SavedWorld;
  auths: Map<string, unknown>;
  revision: number;
  /** No object on the wire has had this id or a higher one. */
  nextRefId: number;
  recordings: number;
}

export interface GameSource {
  /** The errors of the last reload, if it failed. */
  problems: string[];
  /** The warnings of the last reload. */
  warnings: string[];
  /** From the server's root to the game's page, if that is served. */
  path?: string;
  /** Writes values to the files of a kind's machine, and says what was written. Only with `--watch`. */
  saveTuning?(kind: string, values: Map<string, Value>): Promise<string>;
}

export interface SessionOptions {
  saved?: SavedSession;
  /** With it, random draws repeat from run to run. Without it, they come from a secret key. */
  seed?: number;
  npcs?: number;
  maxInView: number;
  /** What clients are told of their seats. */
  seatTerms?: Pick<GameInfo, "reconnectSeconds" | "kept" | "isPrivate">;
  /** Resolves to whether all that has happened so far is in the store. */
  keep?(): Promise<boolean>;
  queueOf(player: string): InputQueue<Frame> & { readonly used?: number };
  onFault(entity: string, fault: Fault): void;
  /** Called for a failure that stops nothing, such as that of a task. */
  onWarning?(message: string, error?: unknown): void;
  /** Throws if there is no room for this many more NPCs. */
  claimNpcs?(count: number): void;
  record?: { nextFile(part: number): string; onStop(error: Error): void };
  /** What the inspector is told of the game's folder and of the room. */
  source?: GameSource;
  tickMs?(): number;
}
