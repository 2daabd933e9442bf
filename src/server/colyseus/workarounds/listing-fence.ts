import type { MatchMakerDriver } from "@colyseus/core";

/**
 * Colyseus writes and deletes a room's listing by its id, whichever process has the room by now. This lets a process
 * leave the listings of some rooms alone. While `pendingLeaseCheck` returns a promise, every write
 * waits for it.
 */
export class ListingFence {
  private readonly closed = new Set<string>();

  constructor(driver: MatchMakerDriver, pendingLeaseCheck: () => Promise<void> | undefined) {
    const { update, persist, remove } = driver;
    const fenced = async <T>(roomId: string, write: () => T | Promise<T>, otherwise: T) => {
      const pending = pendingLeaseCheck();
      if (pending) await pending;
      return this.closed.has(roomId) ? otherwise : write();
    };
    driver.update = (room, changes) => fenced(room.roomId, () => update.call(driver, room, changes), true);
    driver.persist = (room, isNew) => fenced(room.roomId, () => persist.call(driver, room, isNew), true);
    driver.remove = (roomId) => fenced(roomId, () => remove.call(driver, roomId), false);
  }

  close(roomId: string): void {
    this.closed.add(roomId);
  }

  open(roomId: string): void {
    this.closed.delete(roomId);
  }
}
