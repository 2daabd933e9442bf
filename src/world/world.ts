import type { Fault, TaskError, Value } from "../fsm/index.js";
import type { EntityState } from "./entities/entity.js";
import type { Frame } from "./entities/player.js";
import type { MatchState } from "./match/match.js";
import type { Rules, Seating } from "./rules.js";
import type { Destination, Ticket } from "./travel/journeys.js";
import { CheckedWorld } from "./checked-world.js";

/** Who hears of what goes wrong in a world. */
export interface RestoreOptions {
  /** Hears of each entity that freezes. Without it, the fault is thrown. */
  onFault?: (entity: string, fault: Fault) => void;
  /** Hears of what machines asked for and did not get, such as a spawn past the limit. */
  onWarning?: (message: string) => void;
  /** Hears of each task that fails. Without it, that goes to the console. */
  onTaskError?: (entity: string, error: TaskError) => void;
}

/** The settings of a new world. */
export interface WorldOptions extends RestoreOptions {
  /** Of all random draws. The default is 0. */
  seed?: number;
  /** This many NPCs in the map's mix of kinds, in place of one for each spawn. */
  npcs?: number;
}

/** What a player joins as. */
export interface JoinOptions extends Seating {
  /** Of the player's own random draws. By default it comes from the world's. */
  seed?: number;
  /** Where it comes in: the name of an object of the map, or a point. It still respawns at its start. */
  at?: string | Record<"x" | "y", number>;
  /** A character's saved params. Those that its machine does not save, or saves as another type, are passed over. */
  carried?: Record<string, Value>;
  /** @internal */
  ticket?: Ticket;
}

/**
 * One room's simulation. It has no clock and no I/O: the same rules, seed and calls give the same world.
 * ```ts
 * const world = new World(await loadGame("rooms/arena"), { seed: 1 });
 * world.join("ada");
 * world.step([["ada", { moveX: 1, moveY: 0, buttons: 0 }]]);
 * world.entity("ada");
 * ```
 */
export interface World {
  /** How many steps it has taken. */
  readonly tick: number;
  /** The match's states and params. Undefined in a game that has none. */
  readonly match: MatchState | undefined;
  /** By player, where each that has done `travel` wants to go. A server takes them there; here they stay until they `leave` or `stay`. */
  readonly travels: ReadonlyMap<string, Destination>;
  /** How many NPCs it holds. */
  readonly npcCount: number;

  /** Adds a player under this id. Throws, with the cause, if it cannot be seated. */
  join(id: string, options?: JoinOptions): void;
  /** Removes a player, if it is there. */
  leave(id: string): void;
  /** Refuses a player's travel, and fires `travelFailed` on it. */
  stay(id: string): void;
  /** Says what `connected` gives for a player: false while its seat waits for it to come back. */
  setConnected(id: string, isConnected: boolean): void;
  /** Runs one tick. Each frame advances its player by one step. `lap` is told as each phase ends. */
  step(frames?: readonly (readonly [player: string, frame: Partial<Frame>])[], lap?: (phase: string) => void): void;
  /**
   * Fires a trigger of an entity or of `match`. One that a player's machine lacks goes to the match, with the player's
   * ref in the field `player`. `onAnswer` is told, after the step that decides it, whether a transition took it.
   */
  fire(entity: string, trigger: string, fields?: Record<string, Value>, onAnswer?: (isTaken: boolean) => void): void;
  /** A copy of the state of a player, by the id that it joined with, or of an NPC such as `guard-0`. */
  entity(id: string): EntityState | undefined;
  /** The same for all the players, and then all the NPCs. */
  entities(): Generator<EntityState>;
  /** Sets one entity's param. */
  set(entity: string, param: string, value: Value): void;
  /** Sets a tuning value for all of a kind. */
  tune(kind: string, name: string, value: Value): void;
  /**
   * Adds one NPC of a kind at a point, or several on the floor around it, and returns their ids. A point in a wall is
   * moved clear of it. Where each starts becomes its home.
   */
  spawn(kind: string, count: number, x: number, y: number): string[];
  /** Takes the machines of `rules`, kind by kind, and its tables. The map, the settings and the list of kinds stay as they are. */
  redefine(rules: Rules): void;
  /** Everything that later ticks depend on, in a format that every later release reads. */
  save(): Uint8Array;
}

/** Makes worlds. */
export const World: {
  /** A world with the map's NPCs and no players. */
  new (rules: Rules, options?: WorldOptions): World;
  /**
   * Goes on exactly as the saved world would have. Machines that have changed are taken by name, and the map is the
   * saved one. Throws, with the cause, if the bytes are damaged or do not fit the rules.
   */
  restore(rules: Rules, bytes: Uint8Array, options?: RestoreOptions): World;
} = CheckedWorld;
