import { setTimeout as delay } from "node:timers/promises";
import { matchMaker, ServerError } from "@colyseus/core";
import { ListingFence } from "../colyseus/workarounds/listing-fence.js";
import { createRoomWithId } from "../colyseus/workarounds/room-id.js";
import { log } from "../log.js";
import { totals } from "../metrics.js";
import { failForNow, reportFailure, UNAVAILABLE, untilDone } from "./failures.js";
import type { Generation } from "./generations.js";
import { Lease } from "./lease.js";
import { Restorer } from "./restorer.js";
import { FREE, type Holding, type Store } from "./store.js";
import { type Origin, RoomWriter, type Source } from "./writer.js";

const BEAT_MS = 250;
/** With the time that a write takes, this is what a crash can lose. */
const FLUSH_MS = 500;
/** How long a process that is stopping waits for the store. */
const HAND_OVER_SECONDS = 8;

export interface KeptRoom extends Source {
  /** Stops the room, with no hook called, and sends its clients to look for it. Resolves once it is unlisted. */
  vacate(isLost: boolean): Promise<void>;
}

/** Reads a generation, and gives the name of its room type and what that is to start from. Undefined if it is damaged. */
export type Load = (generation: Generation, room: string) => Promise<{ name: string; saved: unknown } | undefined>;

export interface KeeperOptions {
  isCluster: boolean;
  /** How many more rooms this process may have. */
  space(): number;
}

/** Keeps this process's rooms in a store, and takes over those that have no process. */
export class Keeper {
  readonly lease: Lease;
  readonly restorer: Restorer;
  isStopping = false;
  private readonly rooms = new Map<string, { room: KeptRoom; writer: RoomWriter }>();
  private readonly arrivals = new Map<string, { holding: Holding; origin: Origin; saved: unknown }>();
  /** Rooms that have been lost, and are still closing here. */
  private readonly leaving = new Set<string>();
  private readonly removals = new Set<Promise<void>>();
  private fence: ListingFence | undefined;
  private restoring: Promise<void> | undefined;
  private timers: NodeJS.Timeout[] = [];

  constructor(
    readonly store: Store,
    private readonly load: Load,
  ) {
    this.lease = new Lease(store, () => this.loseAll());
    this.restorer = new Restorer(store, (...found) => this.restore(...found));
  }

  /** Call once the server listens. */
  async start({ isCluster, space }: KeeperOptions): Promise<void> {
    if (isCluster) this.fence = new ListingFence(matchMaker.driver, () => this.lease.doubt());
    const leaseFor = (room: string) => {
      const isHere = this.leaving.has(room) || matchMaker.getLocalRoomById(room) !== undefined;
      return this.isStopping || isHere || space() <= 0 ? undefined : this.lease.id;
    };
    let renewing: Promise<void> | undefined;
    const renew = async () => {
      await this.lease.renew();
      this.restoring ??= this.restorer
        .restoreFree(leaseFor)
        .catch(reportFailure)
        .finally(() => (this.restoring = undefined));
    };
    const beat = () => {
      if (this.lease.doubt()) return;
      renewing ??= renew()
        .catch(reportFailure)
        .finally(() => (renewing = undefined));
    };
    const flush = () => {
      if (!this.lease.doubt()) for (const { writer } of this.rooms.values()) writer.maintain();
    };
    await this.lease.renew().catch((error: Error) => {
      throw new Error(`Cannot write to the store of --state: ${error.message}`, { cause: error });
    });
    this.timers = [setInterval(beat, BEAT_MS), setInterval(flush, FLUSH_MS)];
    beat();
  }

  has(roomId: string): boolean {
    return this.rooms.has(roomId);
  }

  /** What `load` gave, if the room that is being created under this id is a restored one. */
  savedFor(roomId: string): unknown {
    return this.arrivals.get(roomId)?.saved;
  }

  keep(roomId: string, room: KeptRoom): RoomWriter {
    const { holding = { lease: this.lease.id, room: roomId }, origin } = this.arrivals.get(roomId) ?? {};
    if (holding.lease !== this.lease.id)
      throw new ServerError(UNAVAILABLE, "This process lost the room while restoring it.");
    const writer = new RoomWriter(this.store, holding, room, () => void this.lose(roomId), origin);
    this.rooms.set(roomId, { room, writer });
    return writer;
  }

  /** Deletes a room that has ended. */
  end(roomId: string): void {
    const writer = this.rooms.get(roomId)?.writer;
    if (!writer) return;
    this.rooms.delete(roomId);
    const removal = writer.stop().then(() => untilDone(() => this.store.remove(writer.holding)));
    this.removals.add(removal);
    void removal.then(() => this.removals.delete(removal));
  }

  /** Saves and frees every room. */
  async handOver(): Promise<void> {
    this.isStopping = true;
    const handOverAll = async () => {
      await this.lease.doubt();
      await this.restorer.endProbations();
      await Promise.all([...this.rooms.keys()].map((roomId) => this.release(roomId)));
      // One that was being restored just then.
      await this.restoring;
      await this.restorer.endProbations();
      await Promise.all([...this.rooms.keys()].map((roomId) => this.release(roomId)));
      await Promise.all(this.removals);
      this.timers.forEach(clearInterval);
      await this.store.evict(this.lease.id).catch(reportFailure);
    };
    await Promise.race([handOverAll(), delay(HAND_OVER_SECONDS * 1000, undefined, { ref: false })]);
    this.timers.forEach(clearInterval);
    this.store.close();
  }

  private async release(roomId: string): Promise<void> {
    const { room, writer } = this.rooms.get(roomId)!;
    this.rooms.delete(roomId);
    await room.vacate(false);
    await writer.finish();
    await this.store.move(roomId, writer.holding.lease, FREE).catch(reportFailure);
  }

  private async restore(holding: Holding, generation: Generation, origin: Origin): Promise<boolean> {
    const { room } = holding;
    // Its last process may not have lived to unlist it.
    await Promise.resolve(matchMaker.driver.remove(room)).catch(failForNow);
    const loaded = await this.load(generation, room);
    if (!loaded) return false;
    this.arrivals.set(room, { holding, origin, saved: loaded.saved });
    // Colyseus lists a room a moment before it can answer other processes.
    this.fence?.close(room);
    try {
      const listing = await createRoomWithId(loaded.name, room);
      if (!this.leaving.has(room)) this.fence?.open(room);
      // The room runs by now, so it must not be freed. The cluster's heartbeat lists what is missing.
      await Promise.resolve(matchMaker.driver.persist(listing)).catch(reportFailure);
      return true;
    } finally {
      this.arrivals.delete(room);
      if (!this.leaving.has(room)) this.fence?.open(room);
    }
  }

  private loseAll(): void {
    if (!this.isStopping)
      log.error({ rooms: this.rooms.size }, "This process was taken for dead, and has lost its rooms.");
    for (const roomId of [...this.rooms.keys()]) void this.lose(roomId);
  }

  /** Another process has the room, or soon will, so nothing more of it is written, not even to its listing. */
  private async lose(roomId: string): Promise<void> {
    const kept = this.rooms.get(roomId);
    if (!kept) return;
    totals.lostRooms++;
    this.rooms.delete(roomId);
    this.leaving.add(roomId);
    this.fence?.close(roomId);
    void kept.writer.stop();
    await kept.room.vacate(true);
    this.fence?.open(roomId);
    this.leaving.delete(roomId);
  }
}
