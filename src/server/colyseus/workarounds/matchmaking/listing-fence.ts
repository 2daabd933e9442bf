import type { IRoomCache, MatchMakerDriver } from "@colyseus/core";
import { methodsOf } from "../wrap-method.js";

/** The methods that write one room's listing, and what each answers in place of a write that is fenced off. */
const WRITES = { insert: true, persist: true, update: true, remove: false };
/** `cleanup` removes only what is listed under the process that it is given, and Colyseus never calls `clear`. */
const OTHERS = ["has", "query", "findOne", "findByIds", "getRooms", "cleanup", "clear", "boot", "shutdown"];

/**
 * Colyseus writes and deletes a room's listing by its id, whichever process has the room by now. This lets a process
 * leave the listings of some rooms alone. While `pendingLeaseCheck` returns a promise, every write
 * waits for it.
 */
export class ListingFence {
  private readonly closed = new Set<string>();

  /** Throws if the driver has a method that may write past the fence. */
  constructor(driver: MatchMakerDriver, pendingLeaseCheck: () => Promise<void> | undefined) {
    const methods = methodsOf(driver);
    const unknown = [...methods.keys()].filter((name) => !(name in WRITES) && !OTHERS.includes(name));
    if (unknown.length > 0) {
      throw new Error(
        `Rooms cannot be kept with this matchmaking driver, because Tickstate does not know what its ` +
          `${unknown.join("(), ")}() writes. Use the version of @colyseus/redis-driver that Tickstate depends on.`,
      );
    }
    for (const [name, otherwise] of Object.entries(WRITES)) {
      const write = methods.get(name);
      // Colyseus behaves differently once a driver has an `insert`, so none is added.
      if (!write) continue;
      const fenced = async (room: IRoomCache | string, ...rest: unknown[]) => {
        const pending = pendingLeaseCheck();
        if (pending) await pending;
        return this.closed.has(typeof room === "object" ? room.roomId : room)
          ? otherwise
          : write.call(driver, room, ...rest);
      };
      Object.assign(driver, { [name]: fenced });
    }
  }

  close(roomId: string): void {
    this.closed.add(roomId);
  }

  open(roomId: string): void {
    this.closed.delete(roomId);
  }
}
