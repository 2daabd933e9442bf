export { type Game, loadGame } from "./game.js";
export { loadMachine } from "./machines.js";
export { watchMachine, type WatchMachineOptions } from "./watch-machine.js";
export type { Watching } from "./watch.js";
