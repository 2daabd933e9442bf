import { matchMaker, type RegisteredHandler } from "@colyseus/core";

/**
 * Calls `listener` for each room type, now and as one is defined or replaced. Colyseus has no event for that, so this
 * watches the assignments to its table of handlers. The table belongs to the whole process, so this returns a function
 * that undoes it, and calls the functions that `listener` returned.
 */
export function onEachRoomType(listener: (handler: RegisteredHandler) => () => void): () => void {
  const handlers = matchMaker.getAllHandlers();
  const undos = new Map<RegisteredHandler, () => void>();
  const watch = (name: string | symbol, handler: RegisteredHandler) => {
    if (!undos.has(handler)) undos.set(handler, listener(handler));
    const set = (next: RegisteredHandler) => watch(name, next);
    return Reflect.defineProperty(handlers, name, { get: () => handler, set, enumerable: true, configurable: true });
  };
  for (const [name, handler] of Object.entries(handlers)) watch(name, handler);
  // An assignment to a name that the table lacks goes to its prototype.
  Object.setPrototypeOf(handlers, new Proxy({}, { set: (_, name, handler) => watch(name, handler) }));
  return () => {
    for (const undo of undos.values()) undo();
    Object.setPrototypeOf(handlers, Object.prototype);
    for (const [name, value] of Object.entries(handlers))
      Object.defineProperty(handlers, name, { value, writable: true });
  };
}
