import {
  type AuthContext,
  type Client,
  CloseCode,
  matchMaker,
  type RegisteredHandler,
  type Room,
  ServerError,
} from "@colyseus/core";
import { FROM_CLIENT } from "./colyseus/matchmaking.js";
import { handleReconnectionRejections } from "./colyseus/reconnection.js";
import { prependAuth } from "./colyseus/room-auth.js";
import { subclassRoom, wrapMethod } from "./colyseus/room-class.js";
import { catchLeaveErrors, catchTickErrors } from "./colyseus/room-errors.js";
import { type Limits, pastLimit } from "./limits.js";
import { log } from "./log.js";
import { refusal, status } from "./metrics.js";
import { OVERLOADED } from "./overload.js";

/** Returns what becomes `client.auth`, or anything falsy to refuse. */
export type AuthHook = (token: string | undefined, context: AuthContext) => unknown;

export interface Admission {
  limits: Limits;
  auth: AuthHook | undefined;
  draining: boolean;
  rooms: Set<Room>;
}

const UNAVAILABLE = 503;
const UNAUTHORIZED = 401;

/** Limits who gets into the handler's rooms, and keeps what a room throws from reaching the others. */
export function guardRooms(handler: RegisteredHandler, admission: Admission): void {
  const Subclass = subclassRoom(handler, (room) => {
    enforceLimits(room, handler, admission);
    containErrors(room);
  });
  const { auth } = admission;
  if (auth) prependAuth(Subclass, (token, context) => identify(auth, token, context));
}

async function identify(auth: AuthHook, token: string | undefined, context: AuthContext) {
  try {
    const identity = await auth(token, context);
    if (identity) return identity;
  } catch {
    // A hook that throws refuses the client. Its message is not for the client to read.
  }
  throw new ServerError(UNAUTHORIZED, refusal("auth", "Joining needs a valid token."));
}

function enforceLimits(room: Room, handler: RegisteredHandler, admission: Admission): void {
  const { limits, rooms } = admission;
  const refuse = (limit: keyof Limits) => new ServerError(UNAVAILABLE, refusal(limit, pastLimit(limit, limits[limit])));
  wrapMethod(room, "onCreate", (onCreate, merged: Record<string, unknown>) => {
    if (admission.draining) throw new ServerError(UNAVAILABLE, refusal("draining", "The server is shutting down."));
    refuseIfOverloaded();
    if (rooms.size >= limits.maxRooms) throw refuse("maxRooms");
    rooms.add(room);
    if (!merged[FROM_CLIENT]) return onCreate(merged);
    // Of a client's options, only those that the room asked for with filterBy() get through.
    const asked = (handler.filterOptions as string[]).filter((key) => key in merged).map((key) => [key, merged[key]]);
    return onCreate({ ...Object.fromEntries(asked), ...handler.options });
  });
  wrapMethod(room, "onJoin", (onJoin, client: Client, options: Record<string, unknown> | undefined, auth: unknown) => {
    delete options?.[FROM_CLIENT];
    refuseIfOverloaded();
    let players = 0;
    for (const { clients } of rooms) players += clients.length;
    if (players > limits.maxPlayers) throw refuse("maxPlayers");
    return onJoin(client, options, auth);
  });
  wrapMethod(room, "onDispose", (onDispose) => {
    rooms.delete(room);
    return onDispose();
  });
}

/** The request may have come through another process, or have reserved its seat before the overload. */
function refuseIfOverloaded(): void {
  if (status.overloaded) throw new ServerError(UNAVAILABLE, refusal("overloaded", OVERLOADED));
}

function containErrors(room: Room): void {
  catchTickErrors(room, (error) => {
    log.error({ room: room.roomId, err: error }, "The room is closed after a throw in its tick.");
    // Deferred, because a room cannot be disconnected while it is still being created.
    setImmediate(() => matchMaker.getLocalRoomById(room.roomId)?.disconnect(CloseCode.WITH_ERROR));
  });
  catchLeaveErrors(room, (hook, error) => log.error({ room: room.roomId, err: error }, "A throw in %s.", hook));
  handleReconnectionRejections(room);
}
