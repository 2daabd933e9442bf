import { type Client, CloseCode, matchMaker, type RegisteredHandler, type Room, ServerError } from "@colyseus/core";
import { FROM_CLIENT } from "../colyseus/workarounds/matchmaking/matchmaking.js";
import { handleReconnectionRejections } from "../colyseus/workarounds/rooms/reconnection.js";
import { answerHeldSeats } from "../colyseus/private/held-seats.js";
import { useMonotonicClock } from "../colyseus/private/monotonic-clock.js";
import { encodeWellFormed } from "../colyseus/private/well-formed-text.js";
import { prependAuth, unpackSeats } from "../colyseus/private/room-auth.js";
import { spectatorSeatsOf } from "../colyseus/private/spectator-seats.js";
import { subclassRoom } from "../colyseus/private/room-class.js";
import { wrapHook, wrapMethod } from "../colyseus/workarounds/wrap-method.js";
import { catchLeaveErrors, catchTickErrors } from "../colyseus/workarounds/rooms/room-errors.js";
import { RESTORED } from "../colyseus/workarounds/matchmaking/room-id.js";
import { type AuthHook, identify } from "./auth.js";
import { type Limits, serverFull } from "../limits.js";
import { log } from "../log.js";
import { refusal, status } from "../metrics.js";
import { OVERLOADED } from "./overload.js";
import { inheritLimits } from "./socket.js";
import { ADDRESS_TERMS, type AddressTerms, termsByClient } from "./address-terms.js";
import { UNAVAILABLE } from "../statuses.js";

/** What decides whether a new room or player is let in. */
export interface Admission {
  limits: Limits;
  auth: AuthHook | undefined;
  draining: boolean;
  rooms: Set<Room>;
  /** The session ids of those who have been let in, and are on their way from another room. */
  promised: Set<string>;
}

export const admissions = new WeakMap<Room, Admission>();

/** A room cannot be disconnected while it is still being created. */
const closeOnceCreated = new WeakMap<Room, () => void>();

/**
 * Limits who gets into the handler's rooms, and keeps what a room throws from reaching the others. A handler outlives its
 * server, so this returns a function that undoes it.
 */
export function guardRooms(handler: RegisteredHandler, admission: Admission): () => void {
  const { klass } = handler;
  const Subclass = subclassRoom(handler, (room) => {
    enforceLimits(room, handler, admission);
    containErrors(room);
    unpackSeats(room);
    answerHeldSeats(room);
    useMonotonicClock(room);
  });
  prependAuth(Subclass, (token, context) => identify(admission.auth, token, context));
  const onCreated = (room: Room) => {
    encodeWellFormed(room.state);
    closeOnceCreated.get(room)?.();
  };
  handler.on("create", onCreated);
  return () => {
    handler.off("create", onCreated);
    if (handler.klass === Subclass) handler.klass = klass;
  };
}

/** Whether this is a refusal to create a room. One that comes from another process has only its message left. */
export function isUnavailable({ message }: Error): boolean {
  return message.includes("maxRooms (--max-rooms)") || [OVERLOADED, "The server is shutting down."].includes(message);
}

function enforceLimits(room: Room, handler: RegisteredHandler, admission: Admission): void {
  const { limits, rooms } = admission;
  admissions.set(room, admission);
  wrapHook(room, "onCreate", (onCreate, merged: Record<string, unknown>) => {
    // A restored room already has players, and its process has chosen to take it.
    if (merged[FROM_CLIENT] || !merged[RESTORED]) {
      if (admission.draining) throw new ServerError(UNAVAILABLE, refusal("draining", "The server is shutting down."));
      refuseIfOverloaded();
      if (rooms.size >= limits.maxRooms) throw fullError(limits, "maxRooms");
    }
    rooms.add(room);
    if (!merged[FROM_CLIENT]) return onCreate(merged);
    // Of a client's options, only those that the room asked for with filterBy() get through.
    const asked = (handler.filterOptions as string[]).filter((key) => key in merged).map((key) => [key, merged[key]]);
    return onCreate({ ...Object.fromEntries(asked), ...handler.options });
  });
  // Colyseus calls the leaving hooks after a refusal too, but the room's `onJoin` never ran for that client.
  const refused = new WeakSet<Client>();
  wrapHook(room, "onJoin", (onJoin, client: Client, ...rest) => {
    const options = rest[0] as Record<string, AddressTerms | undefined> | undefined;
    if (options?.[ADDRESS_TERMS]) termsByClient.set(client, options[ADDRESS_TERMS]);
    delete options?.[ADDRESS_TERMS];
    refused.add(client);
    // The room counts this client already.
    if (!admission.promised.delete(client.sessionId)) refuseNewcomer(admission, 0);
    refused.delete(client);
    return onJoin(client, ...rest);
  });
  for (const name of ["onDrop", "onLeave"] as const) {
    if (!room[name]) continue;
    wrapMethod(room, name, (hook, client: Client, ...rest) => refused.has(client) || hook(client, ...rest));
  }
  wrapMethod(room, "allowReconnection", (allow, client: Client, seconds: number) => {
    const { ref } = client;
    const reconnection = allow(client, seconds) as Promise<Client>;
    reconnection.then(
      (back) => inheritLimits(ref, back.ref),
      () => {},
    );
    return reconnection;
  });
  wrapHook(room, "onDispose", (onDispose) => {
    if (rooms.delete(room)) return onDispose();
  });
}

/** Throws if the process is overloaded, or would be past its limit with `more` players. */
export function refuseNewcomer({ limits, rooms, promised }: Admission, more: number): void {
  refuseIfOverloaded();
  let players = promised.size + more;
  for (const room of rooms) players += room.clients.length + (spectatorSeatsOf(room)?.clients.size ?? 0);
  if (players > limits.maxPlayers) throw fullError(limits, "maxPlayers");
}

function fullError(limits: Limits, limit: keyof Limits): ServerError {
  return new ServerError(UNAVAILABLE, refusal(limit, serverFull(limit, limits[limit])));
}

/** The request may have come through another process, or have reserved its seat before the overload. */
function refuseIfOverloaded(): void {
  if (status.overloaded) throw new ServerError(UNAVAILABLE, refusal("overloaded", OVERLOADED));
}

function containErrors(room: Room): void {
  const close = () => setImmediate(() => room.disconnect(CloseCode.WITH_ERROR));
  catchTickErrors(room, (error) => {
    log.error({ room: room.roomId, err: error }, "The room is closed after a throw in its tick.");
    if (matchMaker.getLocalRoomById(room.roomId)) close();
    else closeOnceCreated.set(room, close);
  });
  catchLeaveErrors(room, (hook, error) => log.error({ room: room.roomId, err: error }, "A throw in %s.", hook));
  handleReconnectionRejections(room);
}
