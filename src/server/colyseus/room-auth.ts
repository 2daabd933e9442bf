import { type AuthContext, Room } from "@colyseus/core";

/**
 * Runs `identify`, which throws to refuse, before a room's own check. Colyseus has one static `onAuth` a class, and
 * gives its result two further meanings that this works around. `Subclass` must come from `subclassRoom`.
 */
export function prependAuth(
  Subclass: typeof Room,
  identify: (token: string | undefined, context: AuthContext) => Promise<NonNullable<unknown>>,
): void {
  const Base = Object.getPrototypeOf(Subclass) as typeof Room;
  Subclass.onAuth = async (token, options, context) => {
    const identity = await identify(token, context);
    if (Base.onAuth !== Room.onAuth) return Base.onAuth(token, options, context);
    // Colyseus skips the instance's `onAuth` if the static one returns anything but true.
    if (Base.prototype.onAuth !== Room.prototype.onAuth) return true;
    // Colyseus uses a `sessionId` in the result as the client's session id.
    if (typeof identity === "object" && "sessionId" in identity) return { ...identity, sessionId: undefined };
    return identity;
  };
}
