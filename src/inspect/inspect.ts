import { fileURLToPath } from "node:url";
import type { Room, Server } from "@colyseus/core";
import { adminTokenOf, currentServer, log, mount, setAdminToken, withPage } from "../server/internal.js";
import { InspectedRoom } from "./inspected-room.js";
import type { Populations } from "./populations.js";
import { withInspectorRoutes } from "./routes.js";

const PAGE = fileURLToPath(new URL("../../inspector", import.meta.url));

export interface InspectOptions {
  /** One for the whole server. By default that of `host`, or else TICKSTATE_ADMIN_TOKEN. With none, nobody gets in. */
  adminToken?: string;
}

const rooms = new WeakMap<Room, InspectedRoom>();
const mounted = new WeakSet<Server>();

/**
 * Shows a room's populations at the server's `/inspector`, to whoever has the admin token. Call it once, in `onCreate`.
 * ```ts
 * inspect(this, { goblins, players: this.playersBySessionId });
 * ```
 */
export function inspect(
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- a room with any state and any input
  room: Room<any>,
  populations: Record<string, Populations>,
  options: InspectOptions = {},
): void {
  if (rooms.has(room)) throw new Error("This room is already inspected. Name all its populations in one call.");
  rooms.set(room, new InspectedRoom(room, populations));

  const server = currentServer();
  // A unit test may make a room with no server.
  if (!server) return;
  if (options.adminToken) setAdminToken(server, options.adminToken);
  if (mounted.has(server)) return;
  mounted.add(server);
  if (!adminTokenOf(server)) log.warn("/inspector refuses everyone until TICKSTATE_ADMIN_TOKEN is set.");
  mount(server, "/inspector", (next) =>
    withInspectorRoutes(withPage(next, PAGE), rooms, () => adminTokenOf(server)),
  ).catch((error: Error) => log.error("%s", error.message));
}
