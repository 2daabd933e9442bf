import { type IRoomCache, matchMaker } from "@colyseus/core";

/** Marks the options of a room that is restored, which the limits on new rooms do not apply to. */
export const RESTORED = "tickstate:restored";

/** Only this call, which is meant for requests from other processes, makes a room under a given id. */
export function createRoomWithId(name: string, roomId: string): Promise<IRoomCache> {
  return matchMaker.handleCreateRoom(name, { [RESTORED]: true }, undefined, roomId);
}
