import { type Room, ServerError } from "@colyseus/core";
import { spectatorSeatsOf } from "../colyseus/private/spectator-seats.js";
import { type Limits, SERVER_IS_FULL, serverFull } from "../limits.js";
import { refusal, status } from "../metrics.js";
import { UNAVAILABLE } from "../statuses.js";
import type { AddressTerms } from "./address-terms.js";
import type { AuthHook } from "./auth.js";
import { OVERLOADED } from "./overload.js";

const DRAINING = "The server is shutting down.";

/** What decides whether a new room or player is let in. */
export interface Admission {
  limits: Limits;
  auth: AuthHook | undefined;
  draining: boolean;
  rooms: Set<Room>;
  /** The session ids of those who have been let in, and are on their way from another room. */
  promised: Set<string>;
}

export const admissions = new WeakMap<Room, Admission>();
/** The public address for which each room was opened. */
export const openers = new WeakMap<Room, string>();

/** Whether this is a refusal to create a room. One that comes from another process has only its message left. */
export function isUnavailable({ message }: Error): boolean {
  return message.startsWith(SERVER_IS_FULL) || message === DRAINING;
}

/** Throws if the process takes no more rooms. One for a player that it has already is taken in an overload too. */
export function refuseRoom(admission: Admission, isForOwnPlayer: boolean): void {
  const { limits, rooms } = admission;
  refuseIfDraining(admission);
  if (!isForOwnPlayer) refuseIfOverloaded();
  if (rooms.size >= limits.maxRooms) throw fullError("maxRooms", limits.maxRooms);
}

/** Throws if a travel would open more rooms than its address may have. It is allowed one more, for the room that it leaves. */
export function refuseRoomFor({ rooms }: Admission, { address, maxRooms }: AddressTerms): void {
  const opened = [...rooms].filter((room) => openers.get(room) === address);
  if (opened.length > maxRooms) throw fullError("maxRoomsPerAddress", maxRooms);
}

/** Throws if the process is overloaded, or would be past its limit with `more` players. */
export function refuseNewcomer({ limits, rooms, promised }: Admission, more: number): void {
  refuseIfOverloaded();
  let players = promised.size + more;
  for (const room of rooms) players += room.clients.length + (spectatorSeatsOf(room)?.clients.size ?? 0);
  if (players > limits.maxPlayers) throw fullError("maxPlayers", limits.maxPlayers);
}

export function refuseIfDraining({ draining }: Admission): void {
  if (draining) throw new ServerError(UNAVAILABLE, refusal("draining", DRAINING));
}

export function refuseIfOverloaded(): void {
  if (status.overloaded) throw new ServerError(UNAVAILABLE, refusal("overloaded", OVERLOADED));
}

export function fullError(limit: string, value: number): ServerError {
  return new ServerError(UNAVAILABLE, refusal(limit, serverFull(limit, value)));
}
