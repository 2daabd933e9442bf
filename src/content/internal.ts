/* What the other folders may use, beside the public names of index.ts. */
export { readCases, runCase } from "./cases.js";
export { readDocument } from "./document.js";
export { readGame } from "./game.js";
export { jsonSchemas } from "./json-schemas.js";
export { machineFrom, readMachine } from "./machines.js";
export { findRoomFile, readModule, readModuleOf } from "./room-file.js";
export { Sources } from "./sources.js";
export { readMap } from "./tiled/map.js";
