import { setImmediate as nextTurn } from "node:timers/promises";
import { matchMaker } from "@colyseus/core";
import { liveProcessIds } from "../formats/processes.js";

/**
 * Makes the listings agree with this process's rooms. Colyseus only adds those that are missing, so one that is left
 * from an old dump or a failed write would go on sending clients to a room that has ended, filled or moved.
 */
export async function correctListings(): Promise<void> {
  const { driver, presence, processId } = matchMaker;
  const [listings, live] = await Promise.all([driver.query({}), liveProcessIds(presence)]);
  // A new room is listed a moment before it can be looked up.
  await nextTurn();
  const corrections = listings.map((listed) => {
    const own = matchMaker.getLocalRoomById(listed.roomId)?.["_listing"];
    const isOurs = listed.processId === processId;
    if (!own) return isOurs && driver.remove(listed.roomId);
    // Another process that is running may have taken the room over.
    const mayWrite = isOurs || !live.includes(listed.processId);
    return mayWrite && JSON.stringify(listed) !== JSON.stringify(own) && driver.persist(own);
  });
  await Promise.all(corrections);
}
