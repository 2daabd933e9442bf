/*
 * Colyseus counts every client against `maxClients`, keeps a room open for it, and seats none in a locked room. So a
 * spectator's seat is reserved and given up here, and its client is taken out of `room.clients` as it joins.
 */
import {
  type AuthContext,
  type Client,
  ErrorCode,
  generateId,
  matchMaker,
  type Room,
  ServerError,
} from "@colyseus/core";
import { wrapMethod } from "../workarounds/wrap-method.js";
import { UNAVAILABLE } from "../../statuses.js";

const METHOD = "tickstate:reserveSpectator";

/** Why a room takes no spectator. It is plain data, since an error's code is lost between processes. */
export interface SpectatorRefusal {
  code: number;
  message: string;
}

export interface SpectatorHooks {
  /** `seats` is how many are reserved or taken. */
  refuse(seats: number): SpectatorRefusal | undefined;
  onLeave(client: Client): void;
}

const seatsByRoom = new WeakMap<Room, SpectatorSeats>();

export function spectatorSeatsOf(room: Room): SpectatorSeats | undefined {
  return seatsByRoom.get(room);
}

/** The seats of a room's spectators. The room's listing must have `watchable` in its metadata. */
export class SpectatorSeats {
  /** Those that have joined. */
  readonly clients = new Set<Client>();
  private readonly ids = new Set<string>();

  constructor(
    private readonly room: Room,
    private readonly hooks: SpectatorHooks,
  ) {
    seatsByRoom.set(room, this);
    Object.defineProperty(room, METHOD, { value: (options: object, auth: unknown) => this.reserve(options, auth) });
    const spectators = new WeakSet<Client>();
    const counted = new WeakSet<Client>();
    room["_events"].on("join", (client: Client) => spectators.has(client) && counted.add(client));
    wrapMethod(room, "_onJoin", (join, client: Client, ...rest) => {
      if (this.has(client.sessionId)) spectators.add(client);
      return join(client, ...rest);
    });
    wrapMethod(room, "_onLeave", async (leave, client: Client, ...rest) => {
      if (!spectators.has(client)) return leave(client, ...rest);
      this.free(client);
      // The process's count of clients went up with "join".
      if (counted.delete(client)) room["_events"].emit("leave", client, false);
    });
  }

  /** Whether this seat is a spectator's, reserved or taken. */
  has(sessionId: string): boolean {
    return this.ids.has(sessionId);
  }

  /** Call first in `onJoin`. */
  take(client: Client): void {
    this.clients.add(client);
    this.unlist(client);
  }

  private unlist(client: Client): void {
    // A join cancels the timer by which an empty room would have closed.
    if (this.room.clients.delete(client as Room["clients"][number])) this.room["resetAutoDisposeTimeout"]();
  }

  private free(client: Client): void {
    this.unlist(client);
    this.ids.delete(client.sessionId);
    this.room["_inputController"]?.release(client.sessionId);
    if (this.clients.delete(client)) this.hooks.onLeave(client);
  }

  private reserve(options: object, auth: unknown): string | SpectatorRefusal {
    const { room, ids } = this;
    const reserved = room["_reservedSeats"];
    if (room.clients.length + Object.keys(reserved).length === 0) return notFound(room.roomId);
    const refusal = this.hooks.refuse(ids.size);
    if (refusal) return refusal;
    const id = generateId();
    ids.add(id);
    // Colyseus counts only the seats that are enumerable.
    Object.defineProperty(reserved, id, { value: [options, auth, false, false], configurable: true, writable: true });
    room.clock.setTimeout(() => {
      if ([...this.clients].some(({ sessionId }) => sessionId === id)) return;
      delete reserved[id];
      ids.delete(id);
    }, room.seatReservationTimeout * 1000);
    return id;
  }
}

function notFound(roomId: string): SpectatorRefusal {
  return { code: ErrorCode.MATCHMAKE_INVALID_ROOM_ID, message: `room "${roomId}" not found` };
}

/** As Colyseus does for a player's join. */
async function authenticate(name: string, options: object, context: AuthContext | undefined): Promise<unknown> {
  if (!context) return undefined;
  const result: unknown = await (matchMaker.getRoomClass(name) as unknown as typeof Room).onAuth(
    context.token!,
    options,
    context,
  );
  if (result === false || result === null || result === undefined)
    throw new ServerError(ErrorCode.AUTH_FAILED, "onAuth failed");
  return result === true ? undefined : result;
}

// This is installed on import, so that it is inside every guard, and they see an ordinary `joinById`.
const { controller } = matchMaker;
const { invokeMethod } = controller;
controller.invokeMethod = async (method, roomId, options, context) => {
  const listing =
    method === "joinById" && options?.spectate === true ? await matchMaker.getRoomById(roomId) : undefined;
  if (listing?.metadata?.watchable === undefined)
    return invokeMethod.call(controller, method, roomId, options, context);
  try {
    const auth = await authenticate(listing.name, options, context);
    const seat = (await matchMaker.remoteRoomCall(roomId, METHOD as keyof Room, [options, auth]).catch(() => {
      // Colyseus's own text would repeat the arguments, and they hold the spectator's claims.
      throw new ServerError(UNAVAILABLE, "The room did not answer. Try again.");
    })) as string | SpectatorRefusal;
    if (typeof seat !== "string") throw new ServerError(seat.code, seat.message);
    return matchMaker.buildSeatReservation(listing, seat);
  } catch (error) {
    const { code, message } = error as ServerError;
    throw new ServerError(code || ErrorCode.MATCHMAKE_UNHANDLED, message);
  }
};
