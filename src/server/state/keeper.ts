import type { Server as HttpServer } from "node:http";
import { setTimeout as delay } from "node:timers/promises";
import { LocalDriver, matchMaker, ServerError } from "@colyseus/core";
import { ListingFence } from "../colyseus/workarounds/matchmaking/listing-fence.js";
import { createRoomWithId } from "../colyseus/workarounds/matchmaking/room-id.js";
import { log } from "../log.js";
import { totals } from "../metrics.js";
import type { Records } from "../records/records.js";
import { throwTemporary, reportFailure, retryUntilDone } from "./failures.js";
import type { Generation } from "./generations.js";
import { Homes } from "./homes.js";
import { Lease } from "./lease.js";
import { Restorer } from "./restorer.js";
import { FREE, type HeldRoom, type Store } from "./store.js";
import { type StoredGenerations, RoomWriter, type RoomSource } from "./writer.js";
import { UNAVAILABLE } from "../statuses.js";

const HEARTBEAT_MS = 250;
/** A crash loses at most this much play, plus the time that a write takes. */
const FLUSH_MS = 500;
/** How long a process that is stopping waits for the store. */
const HAND_OVER_SECONDS = 8;
/** How long of that it tries again to save a room. The rest is left for freeing the rooms. */
const SAVE_SECONDS = 4;
const SAVE_RETRY_MS = 500;

export interface MovableRoom extends RoomSource {
  /** Stops the room with no hook called, and tells its clients to reconnect. Resolves once it is unlisted. */
  closeForMove(isLost: boolean): Promise<void>;
}

/** Turns a stored generation into what its room starts from. Resolves to undefined if the snapshot is damaged. */
export type Load = (generation: Generation, room: string) => Promise<unknown>;

/** Keeps this process's rooms in a store, and takes over those that have no process. */
export class Keeper {
  readonly lease: Lease;
  readonly restorer: Restorer;
  readonly homes: Homes;
  private endFirstRestores = () => {};
  /** Resolves once the rooms that were free as the server began to listen have been tried. */
  readonly firstRestores = new Promise<void>((resolve) => (this.endFirstRestores = resolve));
  private readonly loaders = new Map<string, Load>();
  private readonly rooms = new Map<string, { room: MovableRoom; writer: RoomWriter }>();
  /** Restored rooms that are being created. */
  private readonly arrivals = new Map<string, { held: HeldRoom; stored: StoredGenerations; saved: unknown }>();
  /** Rooms that have been lost, and are still closing here. */
  private readonly leaving = new Set<string>();
  /** Rooms that have ended, and are still in the store. */
  private readonly removals = new Map<string, Promise<void>>();
  /** Rooms that have been stopped for a hand-over, and are not saved yet. */
  private readonly unsaved = new Set<string>();
  private readonly fence: ListingFence | undefined;
  private renewing: Promise<void> | undefined;
  private restoring: Promise<void> | undefined;
  private handingOver: Promise<Error | undefined> | undefined;
  private timers: NodeJS.Timeout[] = [];

  /** `roomsLeft` says how many more rooms this process may take. */
  constructor(
    readonly store: Store,
    /** In the same place as the rooms, so that a backup has both as of one moment. */
    readonly records: Records,
    private readonly roomsLeft = () => Infinity,
  ) {
    this.lease = new Lease(store, () => this.loseAll());
    this.restorer = new Restorer(store, (...found) => this.restore(...found));
    store.onDataLost = () => this.rooms.forEach(({ writer }) => writer.rewrite());
    const isCluster = !(matchMaker.driver instanceof LocalDriver);
    this.homes = new Homes(store, isCluster, (game) => this.isDefined(game));
    if (isCluster) this.fence = new ListingFence(matchMaker.driver, () => this.lease.pendingCheck());
  }

  ownerOf(room: string): Promise<string | undefined> {
    return this.store.ownerOf(room);
  }

  /** Takes a lease. Free rooms are restored while `http` listens. */
  async start(http: HttpServer): Promise<void> {
    await this.lease.renew().catch((error: Error) => {
      this.closeStore();
      throw new Error(`Cannot write to the store of kept rooms: ${error.message}`, { cause: error });
    });
    const heartbeat = () => {
      if (this.lease.pendingCheck()) return;
      this.renewing ??= this.lease
        .renew()
        .then(() => void (http.listening && this.restoreFree()), reportFailure)
        .finally(() => (this.renewing = undefined));
    };
    const flush = () => {
      if (!this.lease.pendingCheck()) for (const { writer } of this.rooms.values()) writer.maintain();
    };
    this.timers = [setInterval(heartbeat, HEARTBEAT_MS).unref(), setInterval(flush, FLUSH_MS).unref()];
    this.homes.follow(http);
    http.once("listening", heartbeat);
  }

  get isStopping(): boolean {
    return this.handingOver !== undefined;
  }

  /** Says how the rooms of a type are loaded. */
  define(name: string, load: Load): void {
    this.loaders.set(name, load);
  }

  isDefined(name: string): boolean {
    return this.loaders.has(name);
  }

  has(roomId: string): boolean {
    return this.rooms.has(roomId);
  }

  /** What `load` gave, if the room that is being created under this id is a restored one. */
  savedFor(roomId: string): unknown {
    return this.arrivals.get(roomId)?.saved;
  }

  /** Starts to write a room. */
  keep(roomId: string, room: MovableRoom): RoomWriter {
    const { held = { lease: this.lease.id, room: roomId }, stored } = this.arrivals.get(roomId) ?? {};
    if (held.lease !== this.lease.id)
      throw new ServerError(UNAVAILABLE, "This process lost the room while restoring it.");
    const fixedParts = { ...room.fixedParts, ...this.homes.partsFor(room.metadata().game) };
    const writer = new RoomWriter(this.store, held, { ...room, fixedParts }, () => void this.lose(roomId), stored);
    this.rooms.set(roomId, { room, writer });
    return writer;
  }

  /** Deletes a room that has ended. */
  end(roomId: string): void {
    const writer = this.rooms.get(roomId)?.writer;
    if (!writer) return;
    this.rooms.delete(roomId);
    const removal = writer.stop().then(() => retryUntilDone(() => this.store.remove(writer.held)));
    this.removals.set(roomId, removal);
    void removal.then(() => this.removals.delete(roomId));
  }

  /** Saves and frees every room, and ends the lease. If anything was not saved, it logs and resolves to an error. */
  handOver(): Promise<Error | undefined> {
    return (this.handingOver ??= this.releaseAll());
  }

  private async releaseAll(): Promise<Error | undefined> {
    const saveBy = performance.now() + SAVE_SECONDS * 1000;
    const releaseEach = async () => {
      await this.restorer.endProbations();
      await Promise.all([...this.rooms.keys()].map((roomId) => this.release(roomId, saveBy)));
    };
    const handOverAll = async () => {
      await this.lease.pendingCheck();
      await releaseEach();
      // A room may have been in the middle of its restore.
      await this.restoring;
      await releaseEach();
      await Promise.all(this.removals.values());
      this.timers.forEach(clearInterval);
      await this.renewing;
      await this.store.evict(this.lease.id).catch(reportFailure);
    };
    await Promise.race([handOverAll(), delay(HAND_OVER_SECONDS * 1000, undefined, { ref: false })]);
    this.timers.forEach(clearInterval);
    this.closeStore();
    return this.reportUnsaved();
  }

  private closeStore(): void {
    this.store.close();
    this.records.close();
  }

  private reportUnsaved(): Error | undefined {
    const [rooms, ended] = [[...this.unsaved, ...this.rooms.keys()], [...this.removals.keys()]];
    if (rooms.length + ended.length === 0) return undefined;
    const message =
      `The store failed, and these rooms were not saved: ${[...rooms, ...ended].join(", ")}. ` +
      "They will come back as they were last written.";
    log.error({ rooms, ended }, "%s", message);
    return new Error(message);
  }

  private async release(roomId: string, saveBy: number): Promise<void> {
    const { room, writer } = this.rooms.get(roomId)!;
    this.rooms.delete(roomId);
    this.unsaved.add(roomId);
    await room.closeForMove(false);
    while (!(await writer.finish())) {
      if (performance.now() > saveBy) return writer.stop();
      await delay(SAVE_RETRY_MS);
    }
    this.unsaved.delete(roomId);
    log.info({ room: roomId }, "Room handed over.");
    await this.store.move(roomId, writer.held.lease, FREE).catch(reportFailure);
  }

  private restoreFree(): void {
    // Several are restored at once, and each needs its space before it has been created.
    const taken = new Set<string>();
    const leaseFor = (room: string) => {
      if (!this.homes.isOurs(room)) return undefined;
      const isHere = this.leaving.has(room) || matchMaker.getLocalRoomById(room) !== undefined;
      const arriving = [...taken].filter((other) => other !== room && !this.rooms.has(other));
      if (this.isStopping || isHere || arriving.length >= this.roomsLeft()) return undefined;
      taken.add(room);
      return this.lease.id;
    };
    this.restoring ??= this.homes
      .refresh()
      .then(() => this.restorer.restoreFree(leaseFor))
      .catch(reportFailure)
      .finally(() => {
        this.restoring = undefined;
        this.endFirstRestores();
      });
  }

  private async restore(held: HeldRoom, generation: Generation, stored: StoredGenerations): Promise<boolean> {
    const { room } = held;
    // A process that crashed has left the room listed.
    await Promise.resolve(matchMaker.driver.remove(room)).catch(throwTemporary);
    const { game } = generation.metadata;
    const load = this.loaders.get(game);
    if (!load) throw new Error(`It is of the game ${JSON.stringify(game)}, which this process does not host.`);
    const saved = await load(generation, room);
    if (!saved) return false;
    this.arrivals.set(room, { held, stored, saved });
    // Colyseus lists a room a moment before it can answer other processes.
    this.fence?.close(room);
    try {
      const listing = await createRoomWithId(game, room);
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
    await kept.room.closeForMove(true);
    this.fence?.open(roomId);
    this.leaving.delete(roomId);
  }
}
