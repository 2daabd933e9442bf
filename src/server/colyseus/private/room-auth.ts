import { type AuthContext, type Client, Room } from "@colyseus/core";
import { FROM_CLIENT, whileUnmarked } from "../workarounds/matchmaking/matchmaking.js";
import { wrapMethod } from "../workarounds/wrap-method.js";

/**
 * Colyseus gives the result of a static `onAuth` two further meanings: it skips the instance's `onAuth`, and its
 * `sessionId` becomes the client's. So an identity travels to the seat under this key, where neither applies.
 */
const IDENTITY = "tickstate:identity";

type Reservation = [options: Record<string, unknown> | undefined, auth: Record<string, unknown> | undefined];

/**
 * Runs `identify`, which throws to refuse, before the room's static `onAuth`, which can still refuse. That may be the
 * one that `@colyseus/auth` puts on `Room`. `Subclass` must come from `subclassRoom`, and its rooms need `unpackSeats`.
 */
export function prependAuth(
  Subclass: typeof Room,
  identify: (token: string | undefined, context: AuthContext) => Promise<unknown>,
): void {
  const Base = Object.getPrototypeOf(Subclass) as typeof Room;
  Subclass.onAuth = async (token, options, context) => {
    const identity = await identify(token, context);
    const result = await whileUnmarked(options, () => Base.onAuth(token, options, context));
    // A result can echo a client's options, as the anonymous tokens of `@colyseus/auth` do.
    if (IDENTITY in Object(result)) return false;
    const refused = result === false || result === null || result === undefined;
    const roomGaveIdentity = result !== true && Base.onAuth !== Room.onAuth;
    if (refused || roomGaveIdentity || identity === true) return result;
    return { [IDENTITY]: identity, sessionId: (result as { sessionId?: string }).sessionId };
  };
}

/** Takes our keys out of a seat as its client arrives. The identity becomes `client.auth`, unless `onAuth` gives one. */
export function unpackSeats(room: Room): void {
  const identities = new WeakMap<Client, unknown>();
  wrapMethod(room, "_onJoin", (join, client: Client, ...rest) => {
    const seat = room["_reservedSeats"][client.sessionId] as Reservation | undefined;
    delete seat?.[0]?.[FROM_CLIENT];
    const identity = seat?.[1]?.[IDENTITY];
    if (identity) {
      seat[1] = undefined;
      client.auth = identity;
      identities.set(client, identity);
    }
    return join(client, ...rest);
  });
  if (room.onAuth === Room.prototype.onAuth) return;
  wrapMethod(room, "onAuth", async (onAuth, client: Client, ...rest) => {
    const result = await onAuth(client, ...rest);
    return (result === true && identities.get(client)) || result;
  });
}
