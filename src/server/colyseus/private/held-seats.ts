import { matchMaker, type Room } from "@colyseus/core";
import { spectatorSeatsOf } from "./spectator-seats.js";

const METHOD = "tickstate:heldSeats";

/** Colyseus has no event for a seat that expires, so `heldSeats` asks the room. This lets `room` answer. */
export function answerHeldSeats(room: Room): void {
  const isHeld = (id: string) =>
    id in room["_reservedSeats"] || room.clients.getById(id) !== undefined || spectatorSeatsOf(room)?.has(id);
  Object.defineProperty(room, METHOD, {
    configurable: true,
    value: (sessionIds: string[]) => sessionIds.filter(isHeld),
  });
}

/** Those of `sessionIds` that are reserved, taken or kept for a reconnection, in a room of any process. */
export async function heldSeats(roomId: string, sessionIds: string[]): Promise<string[]> {
  if (!matchMaker.getLocalRoomById(roomId) && !(await matchMaker.getRoomById(roomId))) return [];
  return matchMaker.remoteRoomCall(roomId, METHOD as keyof Room, [sessionIds]);
}
