/* What the other folders may use. The command reads its defaults from limits.ts, which does not load Colyseus. */
export * from "./index.js";
export { adminTokenOf, isAdmin, isToken, setAdminToken } from "./http/admin.js";
export { currentServer } from "./colyseus/private/current-server.js";
export { nextRefId, skipRefIds, takeRefId } from "./colyseus/private/ref-ids.js";
export { log, withinLogBudget } from "./log.js";
export { gateTicks, type Loop, loopOf } from "./loop.js";
export { refusal, type Stats, takeStats, totals } from "./metrics.js";
export { cannotListen } from "./host.js";
export { mount, under } from "./http/mount.js";
export { withPage } from "./http/page.js";
export { refCountSweeper } from "./colyseus/private/ref-counts.js";
export { type SavedSeat, Seats } from "./state/seats.js";
export type { Generation } from "./state/generations.js";
export type { Keeper } from "./state/keeper.js";
export { keepRooms } from "./state/keep-rooms.js";
export type { RoomWriter } from "./state/writer.js";
export { stateFrame, type Timing } from "./colyseus/formats/state-frames.js";
export { divertInputs, type InputReader } from "./colyseus/formats/own-inputs.js";
