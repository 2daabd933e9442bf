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
}>;
export function defineGame(game: object): object {
  return game;
}
