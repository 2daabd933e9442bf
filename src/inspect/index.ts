export { Inspector } from "./inspector.js";
export { Pause } from "./pause.js";
export type { Edit, Subject } from "./subject.js";
