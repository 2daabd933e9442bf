/* What the other folders may use, beside the public names of index.ts. */
export { readCases, runCase } from "./testing/cases.js";
export { readCode } from "./code/code.js";
export { readDocument } from "./source/document.js";
export { isModule, readOneMachine, readUncheckedMachines } from "./machines/exported-machines.js";
export { gameFrom, readGame } from "./room/game.js";
export { jsonSchemas } from "./room/json-schemas.js";
export { machineFrom } from "./machines/machines.js";
export { importModule } from "./code/modules.js";
export { findRoomFile, ROOM_FILES } from "./room/room-file.js";
export { type GameScope, namedFile, readScope } from "./room/scope.js";
export { Sources } from "./source/sources.js";
export { MAX_MAP_BYTES } from "./tiled/file.js";
export { readMap } from "./tiled/map.js";
export { watchFiles } from "./watch/watch.js";
export { Coverage } from "./testing/coverage.js";
export { saveTuning } from "./tuning/save-tuning.js";
export type { ServedArt } from "./art/served.js";
export { importController } from "./unity/import.js";
