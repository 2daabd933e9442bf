/* What the other folders may use, beside the public names of index.ts. */
export type { CodeOutline, Command, DescribedKind, GameInfo } from "./connection/game-info.js";
export { definePredicted } from "./prediction/player-machine.js";
export { controlsOf, listenToKeyboard } from "./input/keyboard.js";
export { Sampler } from "./input/sampler.js";
export { outlineOf } from "./connection/game-info.js";
export { standIn } from "./connection/attached.js";
export { plainTables } from "./connection/tables.js";
export { toFrame } from "./input/controls.js";
