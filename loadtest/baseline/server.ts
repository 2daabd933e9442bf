// Hosted and measured by the same code as a Tickstate game. Its one argument is the number of NPCs in a room.
import { host } from "../../src/server/internal.js";
import { baselineRoom } from "./room.js";

const options = { port: 0, maxRooms: 1024, adminToken: process.env.TICKSTATE_ADMIN_TOKEN };
const { port } = await host({ baseline: baselineRoom(Number(process.argv[2])) }, options);
process.on("disconnect", () => process.exit());
process.send!({ port });
