/* How a client learns who it is, and follows its player from room to room. */

/** The message that a character's client gets after each join and reconnection, with a `Welcome`. */
export const WELCOME_MESSAGE = "character";

export interface Welcome {
  /** Given as the join option `continues`, it takes the character back unless it has been logged in elsewhere since. */
  login: string;
  /** Only for a guest that has just been made. Given as the join option `guestKey`, it logs in again. */
  guestKey?: string;
}

/** The message that a client gets when its player has left for another room, with its seat reservation there. */
export const TRAVEL_MESSAGE = "travel";

/** The codes with which a join is refused, or a socket closed, on the way between rooms. */
export const TravelCode = {
  /** A socket is closed: its player has left this room. Without a `travel` message, log in again with `continues`. */
  Left: 4300,
  /** A join is refused: the character is in another room, and the error's text is the seat reservation there as JSON. */
  Elsewhere: 4301,
  /** The character has been logged in somewhere else. */
  TakenOver: 4302,
  /** No character has this guest key. */
  UnknownGuest: 4303,
  /** The character cannot be played until an operator has seen to it. */
  Damaged: 4304,
} as const;

export const TAKEN_OVER = "This character has been logged in somewhere else.";
