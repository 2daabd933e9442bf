import type { Server } from "node:http";
import { setTimeout as delay } from "node:timers/promises";
import { ErrorCode, matchMaker, ServerError } from "@colyseus/core";
import { interceptMatchmaking } from "../colyseus/workarounds/matchmaking/matchmaking.js";
import { filterRequests } from "../colyseus/workarounds/requests/request-filter.js";
import { roomIsMoving } from "./failures.js";
import type { Keeper } from "./keeper.js";
import { FREE, isRoomId, SET_ASIDE } from "./store.js";
import { UNAVAILABLE } from "../statuses.js";

const MAX_HOLD_MS = 4000;
const POLL_MS = 100;
/** A room's owner while the store is down. */
const UNKNOWN = "";
const NOT_RESTORED = "The room is saved, but this version of the game cannot run it.";
const SOCKET_PATH = /\/([\w-]+)\?(?:.*&)?reconnectionToken=/;

/**
 * Makes a client wait for a room that is moving between processes. Colyseus would say that the room is gone, or open a
 * new one for a client that asks for any.
 */
export function holdReturningClients(http: Server, keeper: Keeper): void {
  let isClosed = false;
  let starting: Promise<void> | undefined;
  // The interceptor is never removed, because the guards may wrap it or be wrapped by it.
  http.once("close", () => (isClosed = true));
  interceptMatchmaking(async (method, proceed, roomId) => {
    if (isClosed) return proceed();
    if (http.listening && (method === "joinOrCreate" || method === "join"))
      await (starting ??= Promise.race([keeper.firstRestores, delay(MAX_HOLD_MS, undefined, { ref: false })]));
    if ((method !== "reconnect" && method !== "joinById") || !isRoomId(roomId)) return proceed();
    if (!(await waitForRoom(keeper, roomId)))
      throw keeper.restorer.hasGivenUp(roomId) ? new ServerError(UNAVAILABLE, NOT_RESTORED) : roomIsMoving();
    return proceed().catch(async (error: ServerError) => {
      // The room may have started to move since.
      if (error.code !== ErrorCode.MATCHMAKE_INVALID_ROOM_ID || !error.message.match(/disposed|not found/)) throw error;
      throw isGone(await ownerOf(keeper, roomId)) ? error : roomIsMoving();
    });
  });

  // The SDK's own reconnection goes straight to the socket, and tries again only if that does not open.
  filterRequests(http, {
    request: (_request, _response, proceed) => proceed(),
    async upgrade(request, socket, proceed) {
      const roomId = SOCKET_PATH.exec(request.url!)?.[1];
      if (roomId === undefined || !isRoomId(roomId)) return proceed();
      socket.on("error", () => socket.destroy());
      if (await waitForRoom(keeper, roomId)) proceed();
      else socket.destroy();
    },
  });
}

/** Waits until the room runs somewhere or is known to be gone, and returns false if it is still between processes. */
async function waitForRoom(keeper: Keeper, roomId: string): Promise<boolean> {
  for (const end = performance.now() + MAX_HOLD_MS; performance.now() < end; await delay(POLL_MS)) {
    const local = matchMaker.getLocalRoomById(roomId);
    if (local && !keeper.isDefined(local.roomName)) return true;
    await keeper.lease.pendingCheck();
    if (keeper.isStopping) return false;
    if (keeper.has(roomId) && matchMaker.getLocalRoomById(roomId)) return true;
    const owner = await ownerOf(keeper, roomId);
    if (isGone(owner)) return true;
    if (owner === FREE) keeper.homes.adopt(roomId);
    // Another release may restore it, so its clients go on trying. There is no use in holding their requests.
    if (owner === FREE && keeper.restorer.hasGivenUp(roomId)) return false;
    const listing = await matchMaker.getRoomById(roomId);
    const isElsewhere = listing && listing.processId !== matchMaker.processId;
    if (isElsewhere && (owner === UNKNOWN || keeper.lease.isLive(owner!, listing.processId))) return true;
  }
  return false;
}

function ownerOf({ store }: Keeper, roomId: string): Promise<string | undefined> {
  return store.ownerOf(roomId).catch(() => UNKNOWN);
}

function isGone(owner: string | undefined): boolean {
  return owner === undefined || owner === SET_ASIDE;
}
