import type { Server } from "node:http";
import { setTimeout as delay } from "node:timers/promises";
import { ErrorCode, matchMaker, type ServerError } from "@colyseus/core";
import { interceptMatchmaking } from "../colyseus/workarounds/matchmaking.js";
import { filterRequests } from "../colyseus/workarounds/request-filter.js";
import { roomIsMoving } from "./failures.js";
import type { Keeper } from "./keeper.js";
import { FREE, isRoomId, SET_ASIDE } from "./store.js";

const LONGEST_HOLD_MS = 4000;
const POLL_MS = 100;
/** A room's place while the store is down. */
const UNKNOWN = "";
const SOCKET_PATH = /\/([\w-]+)\?(?:.*&)?reconnectionToken=/;

/** Has a client that asks for a room between two processes wait for it, where Colyseus would say that it is gone. */
export function holdReturningClients(http: Server, keeper: Keeper): void {
  const restore = interceptMatchmaking(async (method, proceed, roomId) => {
    if ((method !== "reconnect" && method !== "joinById") || !isRoomId(roomId)) return proceed();
    if (!(await settles(keeper, roomId))) throw roomIsMoving();
    return proceed().catch(async (error: ServerError) => {
      // It may have set off since.
      if (error.code !== ErrorCode.MATCHMAKE_INVALID_ROOM_ID || !error.message.match(/disposed|not found/)) throw error;
      const place = await placeOf(keeper, roomId);
      throw isGone(keeper, roomId, place) ? error : roomIsMoving();
    });
  });
  http.once("close", restore);

  // The SDK's own reconnection goes straight to the socket, and tries again only if that does not open.
  filterRequests(http, {
    request: (_request, _response, proceed) => proceed(),
    async upgrade(request, socket, proceed) {
      const roomId = SOCKET_PATH.exec(request.url!)?.[1];
      if (roomId === undefined || !isRoomId(roomId)) return proceed();
      socket.on("error", () => socket.destroy());
      if (await settles(keeper, roomId)) proceed();
      else socket.destroy();
    },
  });
}

/** Waits until the room runs somewhere or is known to be gone, and says whether it came to that. */
async function settles(keeper: Keeper, roomId: string): Promise<boolean> {
  for (const end = performance.now() + LONGEST_HOLD_MS; performance.now() < end; await delay(POLL_MS)) {
    await keeper.lease.doubt();
    if (keeper.isStopping) return false;
    if (keeper.has(roomId) && matchMaker.getLocalRoomById(roomId)) return true;
    const place = await placeOf(keeper, roomId);
    if (isGone(keeper, roomId, place)) return true;
    const listing = await matchMaker.getRoomById(roomId);
    const isElsewhere = listing && listing.processId !== matchMaker.processId;
    if (isElsewhere && (place === UNKNOWN || keeper.lease.isLive(place!, listing.processId))) return true;
  }
  return false;
}

function placeOf({ store }: Keeper, roomId: string): Promise<string | undefined> {
  return store.placeOf(roomId).catch(() => UNKNOWN);
}

function isGone({ restorer }: Keeper, roomId: string, place: string | undefined): boolean {
  return place === undefined || place === SET_ASIDE || (place === FREE && restorer.hasGivenUp(roomId));
}
