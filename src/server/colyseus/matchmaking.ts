import { matchMaker } from "@colyseus/core";

/** Marks options as a client's. It is a string key because options may reach the room through Redis. */
export const FROM_CLIENT = "tickstate:fromClient";

/**
 * Colyseus has no hook for a client's matchmaking request, and it merges the client's options into those of `onCreate`,
 * where they look like the server's own. This wraps `invokeMethod`, which only clients' requests go through, and marks
 * their options. The controller belongs to the whole process, so this returns a function that undoes it.
 */
export function interceptMatchmaking(
  around: (method: string, proceed: () => Promise<unknown>) => Promise<unknown>,
): () => void {
  const { controller } = matchMaker;
  const original = controller.invokeMethod;
  controller.invokeMethod = (method, name, options, context) =>
    around(method, () => original.call(controller, method, name, { ...options, [FROM_CLIENT]: true }, context));
  return () => {
    controller.invokeMethod = original;
  };
}

/** Colyseus gives a full room the same error code as a missing one. Only the message tells them apart. */
export function isRoomFull(error: Error): boolean {
  return /is (locked|already full)/.test(error.message);
}
