/*
 * How a game's room outlives its process, in the order in which it happens:
 *
 * 1. `keepGame` opens the store, and tells the server's keeper how to load this game's rooms.
 * 2. `KeptRoom.start` begins to write a room's snapshots and log.
 * 3. `KeptRoom.flush` is awaited before a client is told something that a crash must not undo.
 * 4. `KeptRoom.closeForMove` stops the room at a shutdown, and the keeper frees it. A crash frees it when its lease ends.
 * 5. A keeper claims the free room, calls `loadRoom`, and creates the room under its old id. It starts from
 *    `KeptRoom.saved`, and goes on at step 2.
 * 6. `KeptRoom.end` deletes a room that is over.
 *
 * The keeper, in src/server/state, knows stores, leases and bytes. It knows nothing of games.
 */
import { setImmediate as nextTurn, setTimeout as delay } from "node:timers/promises";
import { CloseCode, matchMaker, type Room, type Server } from "@colyseus/core";
import { ROOM_IS_MOVING } from "../../protocol/internal.js";
import {
  disposeNow,
  type FlushOptions,
  type Keeper,
  keepRooms,
  nextRefId,
  type RoomWriter,
  type Seats,
} from "../../server/internal.js";
import type { Rules } from "../../world/index.js";
import type { Session } from "../room/session.js";
import { loadRoom, type RoomMetadata, type SavedRoom } from "./load-room.js";
import { encodeMap, MAP_PART } from "./stored-map.js";
import { WorldLog } from "./world-log.js";

/** More schema objects than a room makes between two writes of its log. */
const REF_ID_BLOCK = 5000;

/** Keeps the rooms of the type `name` in `location`. A room is restored with the rules that `game` has by then. */
export async function keepGame(server: Server, location: string, name: string, game: { rules: Rules }) {
  const keeper = await keepRooms(server, location);
  keeper.define(name, (generation, room) => loadRoom(generation, game.rules, room));
  return keeper;
}

/** One room's side of being kept. Make it in `onCreate`. */
export class KeptRoom {
  /** Whether the room has gone to another process, or is on its way. */
  hasMoved = false;
  private writer: RoomWriter | undefined;
  private onDisposed = () => {};

  constructor(
    private readonly keeper: Keeper,
    private readonly room: Room,
  ) {}

  /** What a restored room starts from. It is there only during `onCreate`. */
  get saved(): SavedRoom | undefined {
    return this.keeper.savedFor(this.room.roomId) as SavedRoom | undefined;
  }

  /** True after a stall, until the store has said whether the room is still this process's. It must not tick meanwhile. */
  get isCheckingLease(): boolean {
    return this.keeper.lease.pendingCheck() !== undefined;
  }

  /** Whether the room is still this process's, once that is known. */
  async isOurs(): Promise<boolean> {
    await this.keeper.lease.pendingCheck();
    return !this.hasMoved;
  }

  /** Call once the session is ready. Resolves as `flush` does. */
  async start(session: Session, seats: Seats, instance: string | undefined): Promise<void> {
    const { room, keeper } = this;
    // A new room that missed the hand-over ends with the process, and no character can be checked out to it.
    if (!session.running || (keeper.isStopping && !this.saved)) return;
    const worldLog = new WorldLog(session.world, (entry) => this.writer!.write(entry));
    const metadata = (): RoomMetadata => ({
      game: room.roomName,
      seats: seats.save(),
      revision: session.state.revision,
      nextRefId: (Math.ceil(nextRefId(session.state) / REF_ID_BLOCK) + 1) * REF_ID_BLOCK,
      recordings: session.recordings,
      instance,
    });
    this.writer = keeper.keep(room.roomId, {
      metadata,
      fixedParts: { [MAP_PART]: encodeMap(session.rules.data.map).bytes },
      snapshot: () => worldLog.snapshot(),
      isSnapshotDue: () => worldLog.isSnapshotDue(),
      closeForMove: (isLost) => this.closeForMove(session, isLost),
    });
    session.observers.add(worldLog);
    await this.flush();
  }

  /** Resolves to true once a crash would not lose what has happened so far. False if the store fails, or takes too long. */
  async flush(options?: FlushOptions): Promise<boolean> {
    return (await this.writer?.flush(options)) ?? false;
  }

  private async closeForMove(session: Session, isLost: boolean): Promise<void> {
    const { room } = this;
    const disposed = new Promise<void>((resolve) => (this.onDisposed = resolve));
    // One more tick takes in what clients have sent, and answers their commands.
    if (!isLost) session.tick();
    session.suspend();
    this.hasMoved = true;
    await nextTurn();
    while (session.isAnswering) await delay(10);
    // A room cannot be disconnected during `onCreate`.
    while (!matchMaker.getLocalRoomById(room.roomId) && room.clock.running) await delay(10);
    // `disconnect` takes no reason.
    for (const client of room.clients) client.leave(CloseCode.MAY_TRY_RECONNECT, ROOM_IS_MOVING);
    void room.disconnect(CloseCode.MAY_TRY_RECONNECT);
    await nextTurn();
    disposeNow(room);
    await disposed;
  }

  /** Call in `onDispose`. A room that has moved stays in the store. */
  end(): void {
    this.keeper.end(this.room.roomId);
    this.onDisposed();
  }
}
