export type { Actor } from "./actor.js";
export type { EntityState } from "./entity.js";
export type { MatchState } from "./match.js";
export type { Neighbor } from "./neighbor.js";
export type { Frame } from "./player.js";
export type { Rules, Seating } from "./rules.js";
export { type JoinOptions, type RestoreOptions, World, type WorldOptions } from "./world.js";
