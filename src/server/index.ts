export type { AuthHook } from "./guard-auth.js";
export { type GuardOptions, guardServer } from "./guard.js";
export { host, type Host, type HostOptions, type RoomClass } from "./host.js";
export type { Limits } from "./limits.js";
export { runTicks, type TickOptions } from "./loop.js";
