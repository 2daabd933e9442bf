import { matchMaker, type Room, type Server } from "@colyseus/core";
import { adminTokenOf, mount } from "../server/internal.js";
import type { Inspector } from "./inspector.js";
import { type Rooms, withInspectorRoutes } from "./routes.js";
import { Viewers } from "./viewers.js";

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- a room with any state and any input
export type AnyRoom = Room<any>;

const shown = new WeakMap<Room, Viewers>();
const mounted = new WeakMap<Server, Promise<void>>();

const rooms: Rooms = {
  viewersOf: (room) => shown.get(matchMaker.getLocalRoomById(room)),
  async list() {
    const listings = await matchMaker.query({});
    return listings.flatMap(({ roomId: id, name, clients, processId, publicAddress: address, metadata }) => {
      // A hand-written room's metadata may hold anything.
      const map = (typeof metadata?.map === "string" && metadata.map) || undefined;
      if (processId !== matchMaker.processId) return address ? [{ id, name, map, clients, address }] : [];
      const room = matchMaker.getLocalRoomById(id);
      return shown.has(room) ? [{ id, name, map, clients: room.clients.length }] : [];
    });
  },
};

export function isShown(room: AnyRoom): boolean {
  return shown.has(room);
}

/** Lists a room at `/inspector` until it closes. */
export function showRoom(room: AnyRoom, inspector: Inspector): void {
  shown.set(room, new Viewers(inspector, () => matchMaker.getLocalRoomById(room.roomId) === room));
}

/** Gives a server its `/inspector`, once. */
export function mountInspector(server: Server): Promise<void> {
  if (!mounted.has(server))
    mounted.set(
      server,
      mount(server, "/inspector", (next) => withInspectorRoutes(next, rooms, () => adminTokenOf(server))),
    );
  return mounted.get(server)!;
}
