import { randomUUID } from "node:crypto";
import { existsSync, utimesSync } from "node:fs";
import { access, appendFile, constants, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { makeFolder, makeFolders, PRIVATE_FILE, succeeds, syncFolder, unlessMissing } from "./files.js";
import { FREE, type HeldRoom, isRoomId, SET_ASIDE, type Store, type Sync } from "./store.js";
import { WriteAheadLog } from "./write-ahead.js";

const RUNNING = "running";
/** In a lease's folder: the id and the host of its process. */
const PROCESS = "process";
/** A room is given this ending before it is deleted, so that half of one is never restored. */
const ENDED = ".ended";

/**
 * `free/<room>`, `set-aside/<room>` and `running/<lease>/<room>`, with a file for each part. A heartbeat sets the
 * time of the lease's folder. Every write goes by path, so renaming that folder shuts its process out.
 * The lease's folder also has its `WriteAheadLog`.
 */
export class FolderStore implements Store {
  /** Of each lease under which this process has written. */
  private readonly logs = new Map<string, WriteAheadLog>();

  private constructor(private readonly root: string) {}

  static async open(root: string): Promise<FolderStore> {
    const store = new FolderStore(root);
    await store.prepare();
    await store.evictDead();
    return store;
  }

  async addLease(lease: string) {
    await this.prepare();
    await makeFolder(this.folderOf(lease));
    await writeFile(join(this.folderOf(lease), PROCESS), `${process.pid} ${hostname()}`, { mode: PRIVATE_FILE });
  }

  async heartbeat(lease: string) {
    // Synchronous, because in the thread pool it could wait for seconds behind snapshots.
    const touch = async () => utimesSync(this.folderOf(lease), new Date(), new Date());
    if (await succeeds(touch())) return true;
    await this.closeLog(lease);
    return false;
  }

  async leases() {
    const heartbeats = new Map<string, string>();
    for (const lease of await this.leaseNames()) {
      const stats = await unlessMissing(stat(this.folderOf(lease)));
      if (stats) heartbeats.set(lease, String(stats.mtimeMs));
    }
    return heartbeats;
  }

  /** If this is cut off, what is left looks like another silent lease, and is evicted in turn. */
  async evict(lease: string) {
    await this.closeLog(lease);
    const evicted = `evicted.${randomUUID()}`;
    if (!(await succeeds(rename(this.folderOf(lease), this.folderOf(evicted))))) return;
    await WriteAheadLog.recover(this.folderOf(evicted));
    for (const room of await this.roomsIn(evicted)) await this.move(room, evicted, FREE);
    await rm(this.folderOf(evicted), { recursive: true, force: true });
  }

  freeRooms() {
    return this.roomsIn(FREE);
  }

  async ownerOf(room: string) {
    const look = async () =>
      [...(await this.leaseNames()), FREE, SET_ASIDE].find((owner) => existsSync(join(this.folderOf(owner), room)));
    // A room that moves during the search can be missed, so the search is made twice.
    return (await look()) ?? look();
  }

  async create(held: HeldRoom) {
    const owner = await this.ownerOf(held.room);
    if (owner === undefined) await makeFolder(this.pathOf(held));
    return owner === undefined || owner === held.lease;
  }

  async move(room: string, from: string, to: string) {
    await this.logs.get(from)?.settle(room);
    return succeeds(rename(join(this.folderOf(from), room), join(this.folderOf(to), room)));
  }

  async remove(held: HeldRoom) {
    const path = this.pathOf(held);
    await succeeds(rename(path, path + ENDED));
    this.logs.get(held.lease)?.forget(held.room);
    await rm(path + ENDED, { recursive: true, force: true });
  }

  parts(held: HeldRoom) {
    return readdir(this.pathOf(held));
  }

  async read(held: HeldRoom, part: string) {
    await this.settle(held, part);
    return readFile(this.pathOf(held, part));
  }

  async append(held: HeldRoom, part: string, bytes: Uint8Array, sync?: Sync) {
    if (sync === "grouped") return this.logOf(held.lease).append(`${held.room}/${part}`, bytes);
    await appendFile(this.pathOf(held, part), bytes, { mode: PRIVATE_FILE, flush: sync === "whole" });
    if (sync) await syncFolder(this.pathOf(held));
  }

  async drop(held: HeldRoom, part: string) {
    await this.settle(held, part);
    await rm(this.pathOf(held, part), { force: true });
  }

  close() {
    for (const lease of this.logs.keys()) void this.closeLog(lease);
  }

  private async prepare(): Promise<void> {
    // A folder that was there already may hold the user's own files.
    if (await makeFolders(this.root)) await writeFile(join(this.root, ".gitignore"), "*\n", { mode: PRIVATE_FILE });
    for (const folder of [FREE, SET_ASIDE, RUNNING]) {
      await makeFolders(join(this.root, folder));
      await access(join(this.root, folder), constants.W_OK);
    }
  }

  /**
   * Spares a restart the wait for the lease of a process that was killed on this machine. It is done only once, because
   * containers can share a host name and not see each other's processes.
   */
  private async evictDead(): Promise<void> {
    for (const lease of await this.leaseNames()) {
      const holder = await unlessMissing(readFile(join(this.folderOf(lease), PROCESS), "utf8"));
      const [pid, host] = holder?.split(" ") ?? [];
      if (host === hostname() && !isRunning(Number(pid))) await this.evict(lease);
    }
  }

  private logOf(lease: string): WriteAheadLog {
    if (!this.logs.has(lease)) this.logs.set(lease, new WriteAheadLog(this.folderOf(lease)));
    return this.logs.get(lease)!;
  }

  private async closeLog(lease: string): Promise<void> {
    const log = this.logs.get(lease);
    this.logs.delete(lease);
    await log?.close();
  }

  private async settle({ lease, room }: HeldRoom, part: string): Promise<void> {
    await this.logs.get(lease)?.settle(`${room}/${part}`);
  }

  private leaseNames(): Promise<string[]> {
    return this.foldersIn(join(this.root, RUNNING));
  }

  private async roomsIn(owner: string): Promise<string[]> {
    return (await this.foldersIn(this.folderOf(owner))).filter(isRoomId);
  }

  private async foldersIn(path: string): Promise<string[]> {
    const entries = (await unlessMissing(readdir(path, { withFileTypes: true }))) ?? [];
    return entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
  }

  private folderOf(owner: string): string {
    return owner === FREE || owner === SET_ASIDE ? join(this.root, owner) : join(this.root, RUNNING, owner);
  }

  private pathOf({ lease, room }: HeldRoom, part = ""): string {
    return join(this.folderOf(lease), room, part);
  }
}

function isRunning(pid: number): boolean {
  try {
    // Signal 0 is not sent: it only asks.
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}
