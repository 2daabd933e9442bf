export { inspect, type InspectOptions } from "./inspect.js";
export { Inspector } from "./inspector.js";
export type { Populations } from "./populations.js";
export { mountInspector, showRoom } from "./rooms.js";
export { withInspectorRoutes } from "./routes.js";
export { trace } from "./trace.js";
export { Viewers } from "./viewers.js";
export type { Edit, Instance, NamedPopulation, Refs, Subject } from "./subject.js";
