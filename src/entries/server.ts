/* `tickstate/server`. It is put together here because src/server knows nothing of machines. */
export { inspect, type InspectOptions, type Populations } from "../inspect/index.js";
export * from "../server/index.js";
