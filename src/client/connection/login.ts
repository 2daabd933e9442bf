import type { Room, SeatReservation } from "@colyseus/sdk";
import { TRAVEL_MESSAGE, type Welcome, WELCOME_MESSAGE } from "../../protocol/internal.js";

/** What the server has told a client of its character, and of where its player has gone. */
export class Login {
  /** Undefined for a player who is no character. */
  id: string | undefined;
  /** A seat in the room that the player has left for. */
  next: SeatReservation | undefined;

  constructor(public guestKey?: string) {}

  /** Call for each room before it is joined, since these are its first messages. */
  listen(room: Room): void {
    room.onMessage(WELCOME_MESSAGE, ({ login, guestKey }: Welcome) => {
      this.id = login;
      this.guestKey = guestKey ?? this.guestKey;
    });
    room.onMessage(TRAVEL_MESSAGE, (reservation: SeatReservation) => (this.next = reservation));
  }
}
