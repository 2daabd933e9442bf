export type { Actor } from "./actor.js";
export type { EntityState } from "./entity.js";
export type { Frame } from "./player.js";
export type { Rules } from "./rules.js";
export { type JoinOptions, World, type WorldOptions } from "./world.js";
