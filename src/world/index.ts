export type { Actor } from "./behaviour/actor.js";
export type { Destination } from "./travel/journeys.js";
export type { EntityState } from "./entities/entity.js";
export type { MatchState } from "./match/match.js";
export type { Neighbor } from "./behaviour/neighbor.js";
export type { Frame } from "./entities/player.js";
export type { Rules, Seating } from "./rules.js";
export { type JoinOptions, type RestoreOptions, World, type WorldOptions } from "./world.js";
