export { type GameOptions, gameRoom, mountGame, type MountOptions } from "./mount.js";
