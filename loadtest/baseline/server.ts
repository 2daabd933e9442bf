// Hosted and measured by the same code as a Tickstate game.
import { host } from "../../src/server/internal.js";
import { baselineRoom } from "./room.js";
import { NPC_COUNT } from "./settings.js";

const options = {
  port: 0,
  maxRooms: 1024,
  overloadSeconds: 0,
  adminToken: process.env.TICKSTATE_ADMIN_TOKEN,
};
const { port } = await host({ baseline: baselineRoom(NPC_COUNT) }, options);
process.on("disconnect", () => process.exit());
process.send!({ port });
