import type { RegisteredHandler, Room } from "@colyseus/core";

/**
 * A handler's `create` event comes after `onCreate`, too late to refuse the room or to wrap the timers that it sets.
 * So the handler gets a subclass of its room, whose constructor calls `prepare`. Returns that subclass.
 */
export function subclassRoom(handler: RegisteredHandler, prepare: (room: Room) => void): typeof Room {
  class Prepared extends (handler.klass as typeof Room) {
    constructor() {
      super();
      prepare(this);
    }
  }
  handler.klass = Prepared;
  return Prepared as typeof Room;
}

export type Method = (...args: unknown[]) => unknown;

/** Replaces a method on one room, which also covers a hook that the room has as a field. A missing one does nothing. */
export function wrapMethod(room: Room, name: keyof Room, around: (inner: Method, ...args: never[]) => unknown): void {
  const inner = ((room[name] ?? (() => {})) as Method).bind(room);
  Object.assign(room, { [name]: (...args: never[]) => around(inner, ...args) });
}
