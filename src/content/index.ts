export { type Game, loadGame, type LoadOptions } from "./room/game.js";
export { loadMachine } from "./machines/machines.js";
export { watchMachine, type WatchMachineOptions } from "./watch/watch-machine.js";
export type { Watcher } from "./watch/watch.js";
