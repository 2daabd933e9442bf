import { type Server, ServerError } from "@colyseus/core";
import "../colyseus/private/members.js";
import { replaceCorsHeaders } from "../colyseus/workarounds/requests/cors.js";
import "../colyseus/workarounds/rooms/global-websocket.js";
import { interceptMatchmaking, isRoomFull } from "../colyseus/workarounds/matchmaking/matchmaking.js";
import { onEachRoomType } from "../colyseus/private/room-types.js";
import { transportServers } from "../colyseus/private/transport.js";
import { catchUnhandledRejections } from "../colyseus/workarounds/unhandled-rejections.js";
import { type AddressOptions, guardAddresses } from "./address-limits.js";
import { type AuthOptions, authOf } from "./auth.js";
import { corsHeaders, guardHttp } from "./http.js";
import { type Admission, isUnavailable, refuseIfDraining, refuseIfOverloaded } from "./admission.js";
import { guardRooms } from "./room.js";
import { guardSocket } from "./socket.js";
import { DEFAULT_LIMITS, DEFAULT_OVERLOAD_SECONDS, type Limits } from "../limits.js";
import { log } from "../log.js";
import { refusal } from "../metrics.js";
import { watchOverload } from "./overload.js";
import { limitRestores } from "../state/keep-rooms.js";
import type { Peers } from "../cluster/peers.js";
import { UNAVAILABLE } from "../statuses.js";
import { refuseUnknown } from "../options.js";

/** The limits and checks of `guardServer` and `host`. */
export interface GuardOptions extends AddressOptions, AuthOptions, Partial<Limits> {
  /** Origins of pages that may connect, or `*`. The server's own always may; with none listed, so may loopback. */
  origins?: string[];
  /** Newcomers are refused once rooms that use `runTicks` have dropped ticks for this long; 0 for never. */
  overloadSeconds?: number;
}

export const GUARD_OPTIONS = {
  origins: true,
  trustProxy: true,
  auth: true,
  jwtSecret: true,
  jwtAudience: true,
  jwtIssuer: true,
  overloadSeconds: true,
  maxRooms: true,
  maxPlayers: true,
  maxMessageRate: true,
  maxBodyBytes: true,
  maxSendBufferBytes: true,
  maxRoomsPerAddress: true,
  maxSeatsPerAddress: true,
  maxJoinsPerAddress: true,
  maxGuestsPerAddress: true,
};

/**
 * Applies every guard to a Colyseus server on the WebSocket transport, and to all its rooms. Call it before `listen`.
 * ```ts
 * const server = new Server({ transport: new WebSocketTransport() });
 * guardServer(server, { maxRooms: 100, origins: ["https://game.example"] });
 * ```
 */
export function guardServer(server: Server, options: GuardOptions = {}): void {
  refuseUnknown("guardServer", options, GUARD_OPTIONS);
  applyGuards(server, options);
}

/** `guardServer` for `host`, which also needs the open rooms and a way to drain. */
export function applyGuards(server: Server, options: GuardOptions, peers?: Peers): Admission {
  const { http, sockets } = transportServers(server);
  if (!http || !sockets)
    throw new Error("guardServer() needs a server made with { transport: new WebSocketTransport() }.");
  const given = Object.entries(DEFAULT_LIMITS).map(([name, value]) => [name, options[name as keyof Limits] ?? value]);
  const limits = Object.fromEntries(given) as Limits;
  const admission: Admission = {
    limits,
    auth: authOf(options),
    draining: false,
    rooms: new Set(),
    promised: new Set(),
  };
  limitRestores(server, () => limits.maxRooms - admission.rooms.size);

  sockets.prependListener("connection", (socket) => guardSocket(socket, limits));

  const restoreRoomTypes = onEachRoomType((handler) => guardRooms(handler, admission));
  const restoreMatchmaking = interceptMatchmaking(async (method, proceed) => {
    if (method !== "reconnect") {
      refuseIfDraining(admission);
      if (!peers?.leastBusy()) refuseIfOverloaded();
    }
    return proceed().catch((error: ServerError) => {
      if (isUnavailable(error)) throw new ServerError(UNAVAILABLE, error.message);
      if (!isRoomFull(error)) throw error;
      throw new ServerError(error.code, refusal("maxPlayers", "The room is full (maxPlayers), or locked."));
    });
  });

  const restoreAddresses = guardAddresses(http, options, limits);
  watchOverload(http, admission.rooms, options.overloadSeconds ?? DEFAULT_OVERLOAD_SECONDS);
  guardHttp(http, limits.maxBodyBytes, options.origins ?? []);
  const restoreCors = replaceCorsHeaders(corsHeaders);
  const restoreRejections = catchUnhandledRejections((error) =>
    log.error({ err: error }, "A promise was rejected and nothing handled it."),
  );

  // These change the whole process. A test may start another server in it before this one's last socket has closed.
  const restores = [restoreRoomTypes, restoreAddresses, restoreMatchmaking, restoreCors];
  const restoreOnce = () => restores.splice(0).forEach((restore) => restore());
  const shutdown = server.transport.shutdown.bind(server.transport);
  server.transport.shutdown = () => {
    restoreOnce();
    shutdown();
  };
  http.once("close", () => {
    restoreOnce();
    restoreRejections();
  });
  return admission;
}
