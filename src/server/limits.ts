/** What one process accepts. Past any of them, a client gets a refusal that names it. */
export interface Limits {
  /** Open rooms; 512 by default. */
  maxRooms: number;
  /** Players in all rooms together; 4,096 by default. */
  maxPlayers: number;
  /** Messages a second from one client, with a burst of twice that after a stall; 500 by default. */
  maxMessageRate: number;
  /** The size of an HTTP request's body; 16 KiB by default. */
  maxBodyBytes: number;
  /** Bytes waiting to be sent to one client; 4 MiB by default. */
  maxSendBufferBytes: number;
}

export const DEFAULT_LIMITS: Limits = {
  maxRooms: 512,
  maxPlayers: 4096,
  maxMessageRate: 500,
  maxBodyBytes: 16 * 1024,
  maxSendBufferBytes: 4 * 1024 * 1024,
};

/** The message for a limit that was passed. It names both the option and the flag. */
export function pastLimit(name: string, value: number): string {
  return `Past the limit ${name} (--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}) of ${value}.`;
}

export const SERVER_IS_FULL = "The server is full";

/** The same for a join, which a player reads. */
export function serverFull(name: string, value: number): string {
  return `${SERVER_IS_FULL}. ${pastLimit(name, value)}`;
}

/** What one public address may ask of one process. */
export interface AddressLimits {
  /** Rooms in which one address has a seat. By default half of `maxRooms`, and at least 2. */
  maxRoomsPerAddress: number;
  /** Seats of one address that are reserved, taken or kept for a reconnection. By default a quarter of `maxPlayers`. */
  maxSeatsPerAddress: number;
  /** Attempts to join by one address in a minute, which may all come at once. By default three for each seat of its default share, and at least 60. */
  maxJoinsPerAddress: number;
  /** New guests, whose characters are stored for good, from one address in an hour; 100 by default. */
  maxGuestsPerAddress: number;
}

/** A large share of the process, because a whole school or office can be behind one address. */
export function defaultAddressLimits({ maxRooms, maxPlayers }: Limits): AddressLimits {
  // An address that is at its limit of rooms can join only by id, so a limit of one would keep out its second player.
  const maxRoomsPerAddress = Math.max(2, Math.floor(maxRooms / 2));
  const maxSeatsPerAddress = Math.ceil(maxPlayers / 4);
  return {
    maxRoomsPerAddress,
    maxSeatsPerAddress,
    maxJoinsPerAddress: Math.max(60, 3 * maxSeatsPerAddress),
    maxGuestsPerAddress: 100,
  };
}

export const DEFAULT_OVERLOAD_SECONDS = 2;

/** Where a server keeps its rooms and characters, unless it is told otherwise. */
export const STATE_FOLDER = ".tickstate";
