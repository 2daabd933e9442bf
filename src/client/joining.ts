/* What the load test's bots join with. Apart from internal.ts, because it loads Colyseus's SDK, which a server does not need. */
export { Login } from "./connection/login.js";
export { RoomJoiner } from "./connection/room-joiner.js";
