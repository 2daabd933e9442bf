import type { Room } from "@colyseus/core";

/** Call after `disconnect`. A room that had clients would otherwise wait for every reserved seat to expire. */
export function disposeNow(room: Room): void {
  room["_events"].emit("dispose");
}
