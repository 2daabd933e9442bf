import { matchMaker } from "@colyseus/core";

/** Marks options as a client's. It is a string key because options may reach the room through Redis. */
export const FROM_CLIENT = "tickstate:fromClient";

/**
 * Colyseus has no hook for a client's matchmaking request, and it merges the client's options into those of `onCreate`,
 * where they look like the server's own. This wraps `invokeMethod`, which only clients' requests go through, and marks
 * their options. The controller belongs to the whole process, so this returns a function that undoes it.
 */
export function interceptMatchmaking(
  around: (method: string, proceed: () => Promise<unknown>, name: string) => Promise<unknown>,
): () => void {
  const { controller } = matchMaker;
  const original = controller.invokeMethod;
  controller.invokeMethod = (method, name, options, context) =>
    around(method, () => original.call(controller, method, name, { ...options, [FROM_CLIENT]: true }, context), name);
  return () => {
    controller.invokeMethod = original;
  };
}

/** Hides the mark from a room's hook. The hook gets the object itself, since what it changes there reaches `onJoin`. */
export async function whileUnmarked<T>(options: Record<string, unknown> | undefined, hook: () => T): Promise<T> {
  if (!options?.[FROM_CLIENT]) return hook();
  delete options[FROM_CLIENT];
  try {
    return await hook();
  } finally {
    options[FROM_CLIENT] = true;
  }
}

/** Colyseus gives a full room the same error code as a missing one. Only the message tells them apart. */
export function isRoomFull(error: Error): boolean {
  return /^room ".*" is locked$|^\S+ is already full\.$/.test(error.message);
}
