export { Interest, type InterestOptions } from "./interest.js";
export { StateMirror } from "./mirror.js";
export { InputPacer, type InputQueue, type PacerOptions } from "./pacer.js";
