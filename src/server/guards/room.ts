import { type Client, CloseCode, matchMaker, type RegisteredHandler, type Room } from "@colyseus/core";
import { FROM_CLIENT } from "../colyseus/workarounds/matchmaking/matchmaking.js";
import { handleReconnectionRejections } from "../colyseus/workarounds/rooms/reconnection.js";
import { answerHeldSeats } from "../colyseus/private/held-seats.js";
import { useMonotonicClock } from "../colyseus/private/monotonic-clock.js";
import { encodeWellFormed } from "../colyseus/private/well-formed-text.js";
import { prependAuth, unpackSeats } from "../colyseus/private/room-auth.js";
import { subclassRoom } from "../colyseus/private/room-class.js";
import { wrapHook, wrapMethod } from "../colyseus/workarounds/wrap-method.js";
import { catchLeaveErrors, catchTickErrors } from "../colyseus/workarounds/rooms/room-errors.js";
import { RESTORED } from "../colyseus/workarounds/matchmaking/room-id.js";
import { identify } from "./auth.js";
import { log } from "../log.js";
import { inheritLimits } from "./socket.js";
import { ADDRESS_TERMS, type AddressTerms, termsByClient } from "./address-terms.js";
import { type Admission, admissions, openers, refuseNewcomer, refuseRoom, refuseRoomFor } from "./admission.js";
import { FOR_VISITOR, type Provenance } from "./visitors.js";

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

function enforceLimits(room: Room, handler: RegisteredHandler, admission: Admission): void {
  const { rooms } = admission;
  admissions.set(room, admission);
  wrapHook(room, "onCreate", (onCreate, merged: Record<string, unknown>) => {
    const isFromClient = merged[FROM_CLIENT] === true;
    const visitor = isFromClient ? undefined : (merged[FOR_VISITOR] as Provenance | undefined);
    // A restored room already has players, and its process has chosen to take it.
    if (isFromClient || !merged[RESTORED]) refuseRoom(admission, visitor?.process === matchMaker.processId);
    if (visitor?.terms) refuseRoomFor(admission, visitor.terms);
    const terms = visitor?.terms ?? (merged[ADDRESS_TERMS] as AddressTerms | undefined);
    if (terms) openers.set(room, terms.address);
    rooms.add(room);
    if (!isFromClient) return onCreate(merged);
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
