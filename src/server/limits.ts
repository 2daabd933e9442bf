/** What one process accepts. Past any of them, a client gets a refusal that names it. */
export interface Limits {
  maxRooms: number;
  /** Over all rooms. */
  maxPlayers: number;
  /** Messages a second from one client, with a burst of twice that after a stall. */
  maxMessageRate: number;
  /** Of an HTTP request. */
  maxBodyBytes: number;
  /** Waiting to go to one client. */
  maxSendBufferBytes: number;
}

export const DEFAULT_LIMITS: Limits = {
  maxRooms: 512,
  maxPlayers: 4096,
  maxMessageRate: 500,
  maxBodyBytes: 16 * 1024,
  maxSendBufferBytes: 4 * 1024 * 1024,
};

/** Says which limit it is as both the setting and the flag spell it. */
export function pastLimit(name: string, value: number): string {
  return `Past the limit ${name} (--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}) of ${value}.`;
}

/** The same for a join, which a player reads. */
export function serverFull(name: string, value: number): string {
  return `The server is full. ${pastLimit(name, value)}`;
}

/** What one public address may ask of one process. */
export interface AddressLimits {
  /** Rooms in which it has a seat. */
  maxRoomsPerAddress: number;
  /** Seats that are reserved, taken or kept for a reconnection. */
  maxSeatsPerAddress: number;
  /** Attempts to join in a minute, which may all come at once. */
  maxJoinsPerAddress: number;
}

/** High, because a whole school or office can be behind one address. */
export const DEFAULT_ADDRESS_LIMITS: AddressLimits = {
  maxRoomsPerAddress: 256,
  maxSeatsPerAddress: 1024,
  maxJoinsPerAddress: 3000,
};

export const DEFAULT_OVERLOAD_SECONDS = 2;
