import { randomUUID } from "node:crypto";
import { matchMaker, type Room } from "@colyseus/core";
import { reportSeat } from "./address-limits.js";
import type { AddressTerms } from "./address-terms.js";
import { admissions, refuseNewcomer } from "./admission.js";

/** The option of a room that is opened for a client of another room. It holds that client's `Provenance`. */
export const FOR_VISITOR = "tickstate:forVisitor";

/** Where a client comes from that one room passes to another. */
export interface Provenance {
  /** The process that has its socket. */
  process: string;
  /** Only for a public address. */
  terms?: AddressTerms;
}

/** For a client whose socket is to this process. */
export function provenanceOf({ terms }: Partial<Provenance> = {}): Provenance {
  return { process: matchMaker.processId, terms };
}

/**
 * Reserves a seat for a client of another room. It will have left that room by the time it comes, so the limits of the
 * process are applied now and not then. Throws if they refuse it.
 */
export async function promiseSeat<Seat extends { sessionId: string }>(
  room: Room,
  { process, terms }: Provenance,
  reserve: () => Promise<Seat | undefined>,
): Promise<Seat | undefined> {
  const admission = admissions.get(room);
  if (!admission) return reserve();
  // One that stays in this process adds nothing to its load.
  if (process !== matchMaker.processId) refuseNewcomer(admission, 1);
  const { promised } = admission;
  const placeholder = randomUUID();
  promised.add(placeholder);
  const seat = await reserve().finally(() => promised.delete(placeholder));
  if (!seat) return undefined;
  promised.add(seat.sessionId);
  setTimeout(() => promised.delete(seat.sessionId), room.seatReservationTimeout * 1000).unref();
  if (terms) reportSeat(terms, room.roomId, seat.sessionId);
  return seat;
}
