export type { Actor } from "./actor.js";
export type { Frame } from "./player.js";
export type { Rules } from "./rules.js";
export { type EntityState, World, type WorldOptions } from "./world.js";
