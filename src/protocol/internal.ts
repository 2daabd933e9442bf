/* What the other folders may use, beside the public names of index.ts. */
export { ROOM_IS_MOVING } from "./closing.js";
export { type Pose, POSES, type ShapeName, SHAPES } from "./description/looks.js";
export { KEY_PREFIX, readData, type SyncedData } from "./data.js";
export { Leaf, PlayerInfo, SCHEMA_VERSION, Shot } from "./schemas.js";
export type * from "./messages.js";
export type * from "./timeline.js";
export * from "./description/art.js";
export { RESUME_PREFIX } from "./resume.js";
export { describeReferent, describeTransition } from "./traces.js";
export { asSingleStep, isSingleStep } from "./pause.js";
export { PLACEHOLDER, PLACEHOLDER_STYLES, promptLabel, refusalLabel } from "./description/labels.js";
export * from "./description/conditions.js";
export * from "./description/choices.js";
export { ELEMENTS, fieldSlot, KEYS, refsIn } from "./description/refs.js";
export { TAKEN_OVER, TRAVEL_MESSAGE, TravelCode, type Welcome, WELCOME_MESSAGE } from "./travel.js";
export { WATCH_MESSAGE, type Watched } from "./spectating.js";
