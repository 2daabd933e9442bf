/* What the other folders may use, beside the public names of index.ts. */
export type { CodeOutline, Command, DescribedKind, GameInfo } from "./handshake.js";
export { definePredicted } from "./player-machine.js";
export { controlsOf, listenToKeyboard } from "./keyboard.js";
export { Sampler } from "./sampler.js";
