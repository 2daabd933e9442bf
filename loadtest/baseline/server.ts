// Hosted and measured by the same code as a Tickstate game.
import { host } from "../../src/server/internal.js";
import { BaselineRoom } from "./room.js";

const options = {
  port: 0,
  maxRooms: 1024,
  overloadSeconds: 0,
  adminToken: process.env.TICKSTATE_ADMIN_TOKEN,
};
const { port } = await host({ baseline: BaselineRoom }, options);
process.on("disconnect", () => process.exit());
process.send!({ port });
