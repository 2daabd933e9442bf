import { existsSync, utimesSync } from "node:fs";
import { appendFile, mkdir, readdir, readFile, rename, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { FREE, type HeldRoom, isRoomId, SET_ASIDE, type Store } from "./store.js";

const RUNNING = "running";
const PRIVATE_FOLDER = 0o700;
const PRIVATE_FILE = 0o600;
/** A room is given this ending before it is deleted, so that half of one is never restored. */
const ENDED = ".ended";

/**
 * `free/<room>`, `set-aside/<room>` and `running/<lease>/<room>`, with a file for each part. A heartbeat sets the
 * time of the lease's folder. Every write goes by path, so renaming that folder shuts its process out.
 */
export class FolderStore implements Store {
  private constructor(private readonly root: string) {}

  static async open(root: string): Promise<FolderStore> {
    for (const folder of [FREE, SET_ASIDE, RUNNING])
      await mkdir(join(root, folder), { recursive: true, mode: PRIVATE_FOLDER });
    return new FolderStore(root);
  }

  async addLease(lease: string) {
    await FolderStore.open(this.root);
    await mkdir(this.folderOf(lease), { recursive: true, mode: PRIVATE_FOLDER });
  }

  async heartbeat(lease: string) {
    // Synchronous, because in the thread pool it could wait for seconds behind snapshots.
    const touch = async () => utimesSync(this.folderOf(lease), new Date(), new Date());
    return succeeds(touch());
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
    const evicted = `${lease}.evicted`;
    if (!(await succeeds(rename(this.folderOf(lease), this.folderOf(evicted))))) return;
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
    if (owner === undefined) await mkdir(this.pathOf(held), { mode: PRIVATE_FOLDER });
    return owner === undefined || owner === held.lease;
  }

  move(room: string, from: string, to: string) {
    return succeeds(rename(join(this.folderOf(from), room), join(this.folderOf(to), room)));
  }

  async remove(held: HeldRoom) {
    const path = this.pathOf(held);
    await succeeds(rename(path, path + ENDED));
    await rm(path + ENDED, { recursive: true, force: true });
  }

  parts(held: HeldRoom) {
    return readdir(this.pathOf(held));
  }

  read(held: HeldRoom, part: string) {
    return readFile(this.pathOf(held, part));
  }

  append(held: HeldRoom, part: string, bytes: Uint8Array, sync = false) {
    return appendFile(this.pathOf(held, part), bytes, { mode: PRIVATE_FILE, flush: sync });
  }

  drop(held: HeldRoom, part: string) {
    return rm(this.pathOf(held, part), { force: true });
  }

  close() {}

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

async function unlessMissing<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return undefined;
    throw error;
  });
}

/** False if what it works on is missing. */
async function succeeds(work: Promise<unknown>): Promise<boolean> {
  return (await unlessMissing(work.then(() => true))) ?? false;
}
