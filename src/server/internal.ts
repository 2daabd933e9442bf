/* What the other folders may use. The command reads its defaults from limits.ts, which does not load Colyseus. */
export * from "./index.js";
export { endStaleSocketsOnReconnect } from "./colyseus/stale-socket.js";
export { log, withinLogBudget } from "./log.js";
export { refusal, type Stats, totals } from "./metrics.js";
export { isToken } from "./routes.js";
