import type { GameDefinition, Written } from "./game.js";
import type { Sent } from "./sent.js";

/* This file imports only types: it is all that a game's `game.ts` loads of this package. */

/** What `defineGame` returns. Its arguments are inferred. It is exported so that a project can emit declarations. */
export interface DefinedGame<
  Player,
  Players,
  Npcs,
  Match,
  Maps,
  Include,
  Tables,
  Team extends string,
  Command extends string,
  Button extends string,
  Aim extends boolean,
  Pointer extends boolean,
  Module extends string,
  Action extends string,
  Behaviour extends string,
  Task extends string,
  Generator extends string,
> {
  /** Carries the game's names for `connect<typeof rules>`. It has no value at run time. */
  readonly types?: Sent<
    Written<
      Player,
      Players,
      Npcs,
      Match,
      Maps,
      Include,
      Tables,
      Team,
      Command,
      Button,
      Aim,
      Pointer,
      Module,
      Action,
      Behaviour,
      Task,
      Generator
    >
  >;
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
  game: GameDefinition<
    Written<
      Player,
      Players,
      Npcs,
      Match,
      Maps,
      Include,
      Tables,
      Team,
      Command,
      Button,
      Aim,
      Pointer,
      Module,
      Action,
      Behaviour,
      Task,
      Generator
    >
  >,
): DefinedGame<
  Player,
  Players,
  Npcs,
  Match,
  Maps,
  Include,
  Tables,
  Team,
  Command,
  Button,
  Aim,
  Pointer,
  Module,
  Action,
  Behaviour,
  Task,
  Generator
>;
export function defineGame(game: object): object {
  return game;
}
