import { checkOptions } from "../fsm/internal.js";
import { PAUSE_MESSAGE } from "../protocol/index.js";
import { asSingleStep } from "../protocol/internal.js";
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
  checkOptions("inspect", options, { adminToken: true });
  if (isShown(room)) throw new Error("This room is already inspected. Name all its populations in one call.");
  const inspector = new Inspector(new NamedPopulations(populations, () => loopOf(room)));
  followPauses(room, inspector);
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

/** Holds back a paused room's ticks, and tells its clients, including those who come during the pause. */
function followPauses(room: AnyRoom, inspector: Inspector): void {
  const told = new Set<object>();
  gateTicks(room, (tick) => {
    const mayTick = inspector.takeTick();
    const { isPaused } = inspector.pause;
    if (isPaused || told.size > 0) {
      for (const client of room.clients) {
        if (told.has(client) === isPaused) continue;
        told.add(client);
        client.send(PAUSE_MESSAGE, isPaused);
      }
      if (!isPaused) told.clear();
    }
    if (!isPaused) tick();
    else if (mayTick) asSingleStep(tick);
  });
}
