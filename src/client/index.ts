export type { EntityState } from "../world/index.js";
export { attach, type AttachOptions } from "./attach.js";
export type { Controls } from "./controls.js";
export type { Game } from "./game.js";
export type { Command, KindLook } from "./handshake.js";
export { playWithKeyboard } from "./keyboard.js";
export type { MatchView, PlayerView, Transition } from "./roster.js";
export type { Scene, Sprite } from "./scene.js";
