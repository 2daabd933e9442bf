/* What a client is sent of one game, as types. `defineGame` infers them, and `tickstate types` writes them. */

/** The names and types of one machine that reach clients. */
export interface MachineTypes {
  /** The kinds that run it. */
  kind: string;
  /** The names of its leaf states. */
  state: string;
  /** The params that the whole room is sent. */
  room: object;
  /** The params that those who see it are sent. */
  view: object;
  /** The params that only its own player is sent. */
  owner: object;
}

/** The names and types of a game that reach clients. */
export interface GameTypes {
  /** A union, with a member for each class of player. */
  player: MachineTypes;
  /** A union, with a member for each machine of NPCs. */
  npc: MachineTypes;
  /** A union, with a member for each match. It has `undefined` if some map has none. */
  match: MachineTypes | undefined;
  /** The names of its teams. */
  team: string;
  /** The names of its maps. */
  map: string;
  /** The type of each axis and button. */
  controls: object;
  /** The fields of each command. */
  commands: object;
  /** The rows of each public table. */
  tables: object;
}

/** The type of a game's `rules`: the default export of its `game.ts`, or of the file that `tickstate types` writes. */
export interface TypedRules<Types extends GameTypes = GameTypes> {
  /** Carries the game's names for the type checker. It has no value at run time. */
  readonly types?: Types;
}
