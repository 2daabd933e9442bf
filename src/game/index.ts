export { FrameInput } from "./input.js";
export { recordingName, RecordingsCap } from "./recordings-cap.js";
export { replay } from "./replay.js";
export { type GameSource, Session } from "./session.js";
export { watchGame } from "./watch.js";
export { withGameRoutes } from "./routes.js";
export { Custody } from "./custody.js";
export { loadRoom, type SavedRoom } from "./keeping.js";
