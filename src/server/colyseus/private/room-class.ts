import type { RegisteredHandler, Room } from "@colyseus/core";
import { wrapMethod } from "../workarounds/wrap-method.js";

/**
 * A handler's `create` event comes after `onCreate`, too late to refuse the room or to wrap the timers that it sets.
 * So the handler gets a subclass of its room, which calls `prepare` just before `onCreate`. Returns that subclass.
 */
export function subclassRoom(handler: RegisteredHandler, prepare: (room: Room) => void): typeof Room {
  const Base = handler.klass as typeof Room;
  class Prepared extends Base {
    constructor() {
      super();
      // Plugins join the room's hooks in `__init`, so a hook that is wrapped any sooner would run without them.
      wrapMethod(this, "__init", (init) => {
        init();
        prepare(this);
      });
    }
  }
  // Colyseus looks at a room's constructor for its plugins and its static `onAuth`, and must find the user's class.
  Prepared.prototype.constructor = Base.prototype.constructor;
  handler.klass = Prepared;
  return Prepared as typeof Room;
}
