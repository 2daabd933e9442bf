export type { EntityState } from "../world/index.js";
export { attach } from "./attach.js";
export type { Controls, Game, Scene, Sprite } from "./game.js";
export { playWithKeyboard } from "./keyboard.js";
export type { Transition } from "./roster.js";
