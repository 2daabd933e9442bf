/** The owner of a room that waits for a process. */
export const FREE = "free";
/** The owner of a room that no process should take. */
export const SET_ASIDE = "set-aside";

/** A room, and the lease under which a process holds it. */
export interface HeldRoom {
  lease: string;
  room: string;
}

/**
 * Has an append wait until it is safe from a power cut, as far as the store can tell. `whole` covers all of the part.
 * `grouped` is for frequent small additions to a part that was begun with `whole`, and shares a flush with other rooms.
 */
export type Sync = "whole" | "grouped";

/**
 * Where rooms are kept. Each room has one owner: `FREE`, `SET_ASIDE`, or the lease of the process that runs it.
 * It is made of named parts, which only grow. A call that takes a `HeldRoom` fails unless the room is under that lease.
 */
export interface Store {
  addLease(lease: string): Promise<void>;
  /** Changes the lease's heartbeat value. False if the lease has been evicted. */
  heartbeat(lease: string): Promise<boolean>;
  /** Every lease, with its heartbeat value, which can only be compared with an earlier one. */
  leases(): Promise<Map<string, string>>;
  /** Ends a lease, and frees its rooms. */
  evict(lease: string): Promise<void>;

  freeRooms(): Promise<string[]>;
  ownerOf(room: string): Promise<string | undefined>;
  /** Makes the room unless it exists. False if it has another owner. */
  create(held: HeldRoom): Promise<boolean>;
  /** False if its owner was not `from`. */
  move(room: string, from: string, to: string): Promise<boolean>;
  /** Does nothing unless the room is under that lease. */
  remove(held: HeldRoom): Promise<void>;

  parts(held: HeldRoom): Promise<string[]>;
  read(held: HeldRoom, part: string): Promise<Buffer>;
  append(held: HeldRoom, part: string, bytes: Uint8Array, sync?: Sync): Promise<void>;
  drop(held: HeldRoom, part: string): Promise<void>;

  /** A store calls this on finding that it has lost writes which it had taken. Each room must then be written afresh. */
  onDataLost?: () => void;
  close(): void;
}

/** Whether it is safe in a path and in a key. */
export function isRoomId(text: string): boolean {
  return /^[\w-]{1,64}$/.test(text);
}
