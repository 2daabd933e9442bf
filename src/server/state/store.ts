/** Where a room waits for a process. */
export const FREE = "free";
/** Where a room stays that no process should take. */
export const SET_ASIDE = "set-aside";

/** A room in the hands of one process. */
export interface Holding {
  lease: string;
  room: string;
}

/**
 * Where rooms are kept. Each room is in one place: `FREE`, `SET_ASIDE`, or the lease of the process that runs it.
 * It is made of named parts, which only grow. A call that takes a `Holding` fails unless the room is under that lease.
 */
export interface Store {
  /** Starts a lease. */
  enter(lease: string): Promise<void>;
  /** Changes the lease's mark. False if it has been evicted. */
  beat(lease: string): Promise<boolean>;
  /** Every lease, with its mark. */
  leases(): Promise<Map<string, string>>;
  /** Ends a lease, and frees its rooms. */
  evict(lease: string): Promise<void>;

  freeRooms(): Promise<string[]>;
  placeOf(room: string): Promise<string | undefined>;
  /** Makes the room if it is nowhere. False if it is in another place. */
  create(holding: Holding): Promise<boolean>;
  /** False if it was not in `from`. */
  move(room: string, from: string, to: string): Promise<boolean>;
  /** Does nothing unless the room is under that lease. */
  remove(holding: Holding): Promise<void>;

  parts(holding: Holding): Promise<string[]>;
  read(holding: Holding, part: string): Promise<Buffer>;
  /** With `sync`, it waits for the part to be safe from a power cut, as far as the store can tell. */
  append(holding: Holding, part: string, bytes: Uint8Array, sync?: boolean): Promise<void>;
  drop(holding: Holding, part: string): Promise<void>;

  close(): void;
}

/** Whether it is safe in a path and in a key. */
export function isRoomId(text: string): boolean {
  return /^[\w-]{1,64}$/.test(text);
}
