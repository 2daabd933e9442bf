import type { GameDefinition, Written } from "./game.js";
import type { Sent } from "./sent.js";

/* This file imports only types: it is all that a game's `game.ts` loads of this package. */

/** What `defineGame` returns. Its argument is inferred. It is exported so that a project can emit declarations. */
export interface DefinedGame<W extends Written> {
  /** Carries the game's names for `connect<typeof rules>`. It has no value at run time. */
  readonly types?: Sent<W>;
}

/**
 * Defines a game, as the default export of a `game.ts` that stands in place of `room.yaml`. It takes the same keys, with
 * machines as definitions or as files, and the game's own code. It only gives them types: they are checked at load.
 * ```ts
 * export default defineGame({
 *   world: "none",
 *   commands: ["wave"],
 *   player: { machine: { id: "guest", triggers: ["wave"], states: { idle: {} } } },
 * });
 * ```
 */
export function defineGame<
  const Player = never,
  const Players = never,
  const Npcs = never,
  const Match = never,
  const Maps = never,
  const Include = never,
  const Tables = never,
  Team extends string = never,
  const Command extends string = never,
  Button extends string = never,
  Aim extends boolean = false,
  Pointer extends boolean = false,
  Module extends string = never,
  Action extends string = never,
  Behaviour extends string = never,
  Task extends string = never,
  Generator extends string = never,
>(
  game: GameDefinition<{
    player: Player;
    players: Players;
    npcs: Npcs;
    match: Match;
    maps: Maps;
    include: Include;
    tables: Tables;
    team: Team;
    command: Command;
    button: Button;
    aim: Aim;
    pointer: Pointer;
    module: Module;
    action: Action;
    behaviour: Behaviour;
    task: Task;
    generator: Generator;
  }>,
): DefinedGame<{
  /** Its one class of player. */
  player: Player;
  /** Its classes of players. */
  players: Players;
  /** Its kinds of NPC. */
  npcs: Npcs;
  /** Its match's machine. */
  match: Match;
  /** Its maps. */
  maps: Maps;
  /** The parts that every kind includes. */
  include: Include;
  /** Its tables. */
  tables: Tables;
  /** The names of its own teams. */
  team: Team;
  /** The names of its commands. */
  command: Command;
  /** The names of its buttons. */
  button: Button;
  /** Whether players aim. */
  aim: Aim;
  /** Whether players point. */
  pointer: Pointer;
  /** The file of its code. */
  module: Module;
  /** The names of its own actions. */
  action: Action;
  /** The names of its behaviours. */
  behaviour: Behaviour;
  /** The names of its tasks. */
  task: Task;
  /** The names of its generators of maps. */
  generator: Generator;
}>;
export function defineGame(game: object): object {
  return game;
}
