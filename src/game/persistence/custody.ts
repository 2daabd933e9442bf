import { setImmediate as nextTurn, setTimeout as delay } from "node:timers/promises";
import { CloseCode, matchMaker, type Room } from "@colyseus/core";
import { ROOM_IS_MOVING } from "../../protocol/internal.js";
import { type Keeper, nextRefId, type RoomWriter, type Seats } from "../../server/internal.js";
import { type RoomFacts, WorldLog } from "./keeping.js";
import type { Session } from "../room/session.js";

/** More schema objects than a room makes between two writes of its log. */
const REF_ID_BLOCK = 5000;

/** Ties one room to its process's keeper. */
export class Custody {
  /** Whether the room has gone to another process, or is on its way. */
  isVacated = false;
  private writer: RoomWriter | undefined;
  private onDisposed = () => {};

  constructor(
    private readonly keeper: Keeper,
    private readonly room: Room,
  ) {}

  /** After a stall, the room stands still until it knows that it is still this process's. */
  get isInDoubt(): boolean {
    return this.keeper.lease.doubt() !== undefined;
  }

  /** Whether the room is still this process's, once that is known. */
  async isOurs(): Promise<boolean> {
    await this.keeper.lease.doubt();
    return !this.isVacated;
  }

  /** Call once the session is ready. */
  start(session: Session, seats: Seats, recordings: () => number): void {
    const { room, keeper } = this;
    const log = new WorldLog(session.world, () => this.writer!);
    const facts = (): RoomFacts => ({
      game: room.roomName,
      seats: seats.save(),
      revision: session.state.revision,
      nextRefId: (Math.ceil(nextRefId(session.state) / REF_ID_BLOCK) + 1) * REF_ID_BLOCK,
      recordings: recordings(),
    });
    this.writer = keeper.keep(room.roomId, {
      facts,
      snapshot: () => log.snapshot(),
      isSnapshotDue: () => log.isSnapshotDue(),
      vacate: (isLost) => this.vacate(session, isLost),
    });
    session.followers.add(log);
  }

  /** Resolves once a crash would not lose what has happened so far, or soon in any case. */
  async secure(): Promise<void> {
    await this.writer?.secure();
  }

  /** In `onDispose`. */
  end(): void {
    this.keeper.end(this.room.roomId);
    this.onDisposed();
  }

  private async vacate(session: Session, isLost: boolean): Promise<void> {
    const disposed = new Promise<void>((resolve) => (this.onDisposed = resolve));
    // One more tick takes in what clients have sent, and answers their commands.
    if (!isLost) session.tick();
    session.suspend();
    this.isVacated = true;
    await nextTurn();
    await disconnectOnceCreated(this.room, CloseCode.MAY_TRY_RECONNECT, ROOM_IS_MOVING);
    await disposed;
  }
}

/** A room cannot be disconnected during `onCreate`. */
async function disconnectOnceCreated(room: Room, code: number, reason: string): Promise<void> {
  while (!matchMaker.getLocalRoomById(room.roomId) && room.clock.running) await delay(10);
  // `disconnect` takes no reason.
  for (const client of room.clients) client.leave(code, reason);
  void room.disconnect(code);
}
