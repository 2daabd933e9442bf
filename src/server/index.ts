export type { AuthHook } from "./guards/auth.js";
export { type GuardOptions, guardServer } from "./guards/guard.js";
export { host, type Host, type HostOptions, type RoomClass } from "./host.js";
export type { Limits } from "./limits.js";
export { runTicks, type TickOptions } from "./loop.js";
