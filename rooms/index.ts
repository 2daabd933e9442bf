export { type DefinedGame, defineGame } from "../src/content/internal.js";
export { gameRoom, mountGame, type MountOptions } from "./mount.js";
export type { GameOptions } from "./options.js";
export { serve, type Serving } from "./serve.js";
export type { ServeOptions } from "./serve-options.js";
