import {
  type AuthContext,
  type Client,
  CloseCode,
  matchMaker,
  type RegisteredHandler,
  Room,
  ServerError,
} from "@colyseus/core";
import { type Limits, pastLimit } from "./limits.js";
import { log } from "./log.js";
import { refusal } from "./metrics.js";

/** Returns what becomes `client.auth`, or anything falsy to refuse. */
export type AuthHook = (token: string | undefined, context: AuthContext) => unknown;

export interface Admission {
  limits: Limits;
  auth: AuthHook | undefined;
  draining: boolean;
  rooms: Set<Room>;
}

/** Marks options as a client's. A key, because they may reach the room through Redis. */
export const FROM_CLIENT = "tickstate:fromClient";

const UNAVAILABLE = 503;
const UNAUTHORIZED = 401;

type Method = (...rest: unknown[]) => unknown;

/** Puts a subclass in place of the handler's room, which limits who gets in and contains what it throws. */
export function guardRooms(handler: RegisteredHandler, admission: Admission): void {
  const Base = handler.klass as typeof Room;
  class Guarded extends Base {
    constructor() {
      super();
      admit(this, handler, admission);
      contain(this);
    }
  }
  const { auth } = admission;
  if (auth) {
    Guarded.onAuth = async (token, options, context) => {
      const identity = await Promise.resolve()
        .then(() => auth(token, context))
        .catch(() => undefined);
      if (!identity) throw new ServerError(UNAUTHORIZED, refusal("auth", "Joining needs a valid token."));
      if (Base.onAuth !== Room.onAuth) return Base.onAuth(token, options, context);
      // Any other answer would make Colyseus skip the room's own check.
      if (Base.prototype.onAuth !== Room.prototype.onAuth) return true;
      // Colyseus would take a `sessionId` in it as the client's own.
      return typeof identity === "object" && "sessionId" in identity ? { ...identity, sessionId: undefined } : identity;
    };
  }
  handler.klass = Guarded;
}

function wrap(room: Room, name: keyof Room, around: (inner: Method, ...rest: never[]) => unknown): void {
  const inner = ((room[name] ?? (() => {})) as Method).bind(room);
  Object.assign(room, { [name]: (...rest: never[]) => around(inner, ...rest) });
}

function admit(room: Room, handler: RegisteredHandler, admission: Admission): void {
  const { limits, rooms } = admission;
  const refuse = (limit: keyof Limits) => new ServerError(UNAVAILABLE, refusal(limit, pastLimit(limit, limits[limit])));
  wrap(room, "onCreate", (onCreate, merged: Record<string, unknown>) => {
    if (admission.draining) throw new ServerError(UNAVAILABLE, refusal("draining", "The server is shutting down."));
    if (rooms.size >= limits.maxRooms) throw refuse("maxRooms");
    rooms.add(room);
    if (!merged[FROM_CLIENT]) return onCreate(merged);
    // Of a client's options, only those that the room asked for with filterBy() get through.
    const asked = (handler.filterOptions as string[]).filter((key) => key in merged).map((key) => [key, merged[key]]);
    return onCreate({ ...Object.fromEntries(asked), ...handler.options });
  });
  wrap(room, "onJoin", (onJoin, client: Client, options: Record<string, unknown> | undefined, auth: unknown) => {
    delete options?.[FROM_CLIENT];
    let players = 0;
    for (const { clients } of rooms) players += clients.length;
    if (players > limits.maxPlayers) throw refuse("maxPlayers");
    return onJoin(client, options, auth);
  });
  wrap(room, "onDispose", (onDispose) => {
    rooms.delete(room);
    return onDispose();
  });
}

function contain(room: Room): void {
  let closed = false;
  const report = (where: string, error: unknown) =>
    log.error({ room: room.roomId, err: error }, "A throw in %s.", where);
  const close = (error: unknown) => {
    if (closed) return;
    closed = true;
    log.error({ room: room.roomId, err: error }, "The room is closed after a throw in its tick.");
    // Later, because a room cannot be disconnected while it is still being created.
    setImmediate(() => matchMaker.getLocalRoomById(room.roomId)?.disconnect(CloseCode.WITH_ERROR));
  };
  const catching = (run: Method, onError: (error: unknown) => void, rest: unknown[]) => {
    try {
      const result = run(...rest);
      return result instanceof Promise ? result.catch(onError) : result;
    } catch (error) {
      return onError(error);
    }
  };
  const ticking =
    (run: Method) =>
    (...rest: unknown[]) =>
      closed || catching(run, close, rest);

  for (const name of ["setFixedTimestep", "setTimestep"] as const) {
    wrap(room, name, (set, step?: Method, ...rest) => set(step && ticking(step), ...rest));
  }
  for (const name of ["setTimeout", "setInterval"] as const) {
    const set = room.clock[name].bind(room.clock);
    room.clock[name] = (run, ...rest) => set(ticking(run as Method), ...rest);
  }
  wrap(room, "broadcastPatch", (patch) => ticking(patch)());
  // Colyseus behaves differently once a room has an onDrop, so none is added.
  for (const name of ["onLeave", "onDrop", "onDispose"] as const) {
    if (room[name]) wrap(room, name, (hook, ...rest) => catching(hook, (error) => report(name, error), rest));
  }
  wrap(room, "allowReconnection", (allow, client: Client, seconds: number) => {
    const reconnection = allow(client, seconds) as Promise<Client>;
    reconnection.catch(() => {});
    return reconnection;
  });
}
