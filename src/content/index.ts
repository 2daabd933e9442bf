export { type Game, loadGame } from "./game.js";
export { loadMachine } from "./machines.js";
