export { inspect, type InspectOptions } from "./inspect.js";
export { Inspector } from "./inspector.js";
export { Pause } from "./pause.js";
export type { Populations } from "./populations.js";
export type { Edit, Subject } from "./subject.js";
