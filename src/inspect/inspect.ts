import { adminTokenOf, currentServer, gateTicks, log, loopOf, setAdminToken } from "../server/internal.js";
import { Inspector } from "./inspector.js";
import { NamedPopulations, type Populations } from "./populations.js";
import { type AnyRoom, isShown, mountInspector, showRoom } from "./rooms.js";

/** The options of `inspect`. */
export interface InspectOptions {
  /** One for the whole server. By default that of `host`, or else TICKSTATE_ADMIN_TOKEN. With none, nobody gets in. */
  adminToken?: string;
}

const servers = new WeakSet<object>();

/**
 * Shows a room's populations at the server's `/inspector`, to whoever has the admin token. Call it once, in `onCreate`.
 * ```ts
 * inspect(this, { goblins, players: this.playersBySessionId });
 * ```
 */
export function inspect(room: AnyRoom, populations: Record<string, Populations>, options: InspectOptions = {}): void {
  if (isShown(room)) throw new Error("This room is already inspected. Name all its populations in one call.");
  const inspector = new Inspector(new NamedPopulations(populations, () => loopOf(room)));
  gateTicks(room, () => inspector.takeTick());
  showRoom(room, inspector);

  const server = currentServer();
  // A unit test may make a room with no server.
  if (!server) return;
  if (options.adminToken) setAdminToken(server, options.adminToken);
  if (servers.has(server)) return;
  servers.add(server);
  if (!adminTokenOf(server)) log.warn("/inspector refuses everyone until TICKSTATE_ADMIN_TOKEN is set.");
  mountInspector(server).catch((error: Error) => log.error("%s", error.message));
}
