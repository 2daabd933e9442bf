import { matchMaker, type Server } from "@colyseus/core";
import { httpServerOf } from "../colyseus/private/current-server.js";
import { openRecords } from "../records/open.js";
import { FolderStore } from "./folder-store.js";
import { Keeper } from "./keeper.js";
import { holdReturningClients } from "./returning.js";
import type { Store } from "./store.js";
import { isRedisUrl } from "../redis-url.js";

const keepers = new WeakMap<Server, { location: string; keeper: Promise<Keeper> }>();
const roomsLeft = new WeakMap<Server, () => number>();

/** Has a server keep rooms in `location`, a folder or a Redis URL. All calls for one server share one keeper. */
export async function keepRooms(server: Server, location: string): Promise<Keeper> {
  const http = await httpServerOf(server);
  if (!http) throw new Error("Keeping rooms needs a transport on Node's HTTP server, such as WebSocketTransport.");
  if (http.listening)
    throw new Error("Give the option state before the server listens, or returning players would find no room.");

  const start = async () => {
    // The lease is named after the process id, which Colyseus sets in the background.
    await matchMaker.onReady;
    const store = await openStore(location);
    const keeper = new Keeper(
      store,
      await openRecords(location, "characters"),
      () => roomsLeft.get(server)?.() ?? Infinity,
    );
    await keeper.start(http);
    holdReturningClients(http, keeper);
    // `onBeforeShutdown` holds only one callback, which is left to the user.
    const shutDown = server.gracefullyShutdown.bind(server);
    server.gracefullyShutdown = async (exit, error) => {
      // Colyseus exits with a failure if it is given an error.
      const unsaved = await keeper.handOver();
      return shutDown(exit, error ?? unsaved);
    };
    return keeper;
  };

  const shared = keepers.get(server) ?? { location, keeper: start() };
  if (shared.location !== location) throw new Error("A server has one store. Give all its games the same state.");
  keepers.set(server, shared);
  return shared.keeper.catch((error: unknown) => {
    keepers.delete(server);
    throw error;
  });
}

/** Has the server restore no more rooms than `left` gives, whether it keeps rooms already or will later. */
export function limitRestores(server: Server, left: () => number): void {
  roomsLeft.set(server, left);
}

/** Undefined if the server keeps no rooms. */
export function keeperOf(server: Server): Promise<Keeper> | undefined {
  return keepers.get(server)?.keeper;
}

export async function openStore(location: string): Promise<Store> {
  if (isRedisUrl(location)) return (await import("./redis-store.js")).RedisStore.open(location);
  // It may hold a password, so it is not repeated.
  if (location.includes("://") || location === "")
    throw new Error("Rooms are kept in a folder, or at a URL such as redis://127.0.0.1:6379.");
  return FolderStore.open(location).catch((error: Error) => {
    throw new Error(`Cannot keep rooms in ${location}: ${error.message}`, { cause: error });
  });
}
