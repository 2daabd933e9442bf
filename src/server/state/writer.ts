import { reportFailure } from "./failures.js";
import { FORMAT, type LogLine, type Metadata, generationOf } from "./generations.js";
import { encodeLine } from "./lines.js";
import type { HeldRoom, Store } from "./store.js";

const PIECE_BYTES = 1024 * 1024;
const RETRY_MS = 2000;
const MAX_UNWRITTEN_BYTES = 16 * 1024 * 1024;
/** `flush` waits no longer than this, so that play goes on while the store is slow. */
const MAX_WAIT_MS = 1000;
/** The first snapshot of a large room takes longer than that, with nothing wrong. */
const MAX_FIRST_WAIT_MS = 8000;

export interface FlushOptions {
  /** Leaves the metadata to `maintain`, since looking for changes in it costs more than a tick's entries. */
  worldOnly?: boolean;
  /** For a caller that cannot go on without the store, and so would rather wait for the first snapshot. */
  isPatient?: boolean;
}

/** What is kept of a room. Each is called between ticks. */
export interface RoomSource {
  /** It must have copied the world by the time it returns. The bytes stay valid until the next call. */
  snapshot(): Promise<Uint8Array>;
  isSnapshotDue(): boolean;
  metadata(): Metadata;
  /** Parts that do not change while the room runs, by name. They are written before its first snapshot. */
  fixedParts?: Record<string, Uint8Array>;
}

/** What the store already has of a restored room. */
export interface StoredGenerations {
  /** The generation that the room was restored from. */
  restorable: number;
  /** The highest number of any part, damaged ones included. */
  highest: number;
}

/** Writes one room's snapshots and log. After a failure the log has a gap, so it waits, and then starts with a new snapshot. */
export class RoomWriter {
  private generation = 0;
  /** The latest generation that can be restored. */
  private restorable: number;
  /** Parts above this number are left from failed writes, and `startAfresh` deletes them. */
  private highestKept: number;
  /** The generation since which the log has no gap. */
  private firstLogged = 0;
  private isLogging = false;
  private isStopped = false;
  private retryAt = 0;
  private entries: object[] = [];
  private metadataJson = "";
  private logBytes = 0;
  private unwrittenBytes = 0;
  /** The log's writes, in order. After one has failed, the rest are not tried. */
  private writes = Promise.resolve();
  /** Lines that wait for the write before them, and will then be written together. */
  private queued: { part: string; lines: Buffer[] } | undefined;
  private saving: Promise<void> | undefined;

  constructor(
    private readonly store: Store,
    readonly held: HeldRoom,
    private readonly source: RoomSource,
    private readonly onLost: () => void,
    stored?: StoredGenerations,
  ) {
    this.restorable = stored?.restorable ?? 0;
    this.highestKept = stored?.highest ?? 0;
  }

  /** The entry must not change afterwards. */
  write(entry: object): void {
    if (this.isLogging) this.entries.push(entry);
  }

  /** Writes the waiting entries, and takes a snapshot if one is due. Call it about twice a second. */
  maintain(): void {
    this.writeLine();
    if (this.isLogging ? this.source.isSnapshotDue() : performance.now() >= this.retryAt) void this.snapshot();
  }

  /** Resolves to true once the room as it is now could be restored. False if the store fails, or takes too long. */
  flush({ worldOnly = false, isPatient = false }: FlushOptions = {}): Promise<boolean> {
    const waitMs = isPatient && this.restorable === 0 ? MAX_FIRST_WAIT_MS : MAX_WAIT_MS;
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, waitMs, false).unref();
      void this.writeAll(worldOnly)
        .then(resolve, () => resolve(false))
        .finally(() => clearTimeout(timer));
    });
  }

  private async writeAll(worldOnly: boolean): Promise<boolean> {
    if (!this.isLogging) this.maintain();
    if (!this.isRestorable) await this.saving;
    if (!worldOnly) this.writeLine();
    else if (this.entries.length > 0) this.append({ entries: this.entries.splice(0) });
    if (!this.isRestorable) return false;
    await this.writes;
    return true;
  }

  /** Whether the log has had no gap since a whole snapshot. */
  private get isRestorable(): boolean {
    return this.isLogging && this.restorable >= this.firstLogged;
  }

  /** Ends with a snapshot, so that the next process has nothing to replay. False if that failed: it can be tried again. */
  async finish(): Promise<boolean> {
    this.writeLine();
    await this.saving;
    await this.snapshot();
    if (!this.isLogging) return false;
    await this.stop();
    return true;
  }

  /** Starts with a new snapshot at the next `maintain`, as the store no longer has what was written. */
  rewrite(): void {
    this.isLogging = false;
    this.entries = [];
    this.retryAt = 0;
  }

  /** Resolves once no write is under way. */
  async stop(): Promise<void> {
    this.isStopped = true;
    this.isLogging = false;
    await Promise.allSettled([this.saving, this.writes]);
  }

  private writeLine(): void {
    if (!this.isLogging) return;
    const facts = this.source.metadata();
    const hasChanged = JSON.stringify(facts) !== this.metadataJson;
    if (this.entries.length > 0 || hasChanged)
      this.append({ entries: this.entries.splice(0), facts: hasChanged ? facts : undefined });
  }

  private append(line: LogLine): void {
    if (this.unwrittenBytes > MAX_UNWRITTEN_BYTES) return this.fail(new Error("it is not keeping up"));
    const [part, bytes] = [`log.${this.generation}`, encodeLine(line)];
    if (line.facts) this.metadataJson = JSON.stringify(line.facts);
    this.logBytes += bytes.length;
    this.unwrittenBytes += bytes.length;
    if (this.queued?.part === part) return void this.queued.lines.push(bytes);
    const queued = (this.queued = { part, lines: [bytes] });
    this.writes = this.writes.then(async () => {
      if (this.queued === queued) this.queued = undefined;
      const lines = Buffer.concat(queued.lines);
      await this.store.append(this.held, part, lines, line.format ? "whole" : "grouped");
      this.unwrittenBytes -= lines.length;
    });
    this.writes.catch((error) => this.fail(error));
  }

  private snapshot(): Promise<void> | undefined {
    if (this.isStopped) return undefined;
    return (this.saving ??= this.writeGeneration()
      .catch((error) => this.fail(error))
      .finally(() => (this.saving = undefined)));
  }

  private async writeGeneration(): Promise<void> {
    this.writeLine();
    const follows = this.isLogging ? this.logBytes : undefined;
    if (follows === undefined) await this.startAfresh();
    if (this.isStopped) return;
    const generation = ++this.generation;
    this.isLogging = true;
    this.logBytes = 0;
    const encoding = this.source.snapshot();
    this.append({ format: FORMAT, follows, facts: this.source.metadata() });
    // A snapshot is of no use without the first line of its log.
    const bytes = await encoding;
    await this.writes;
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
      if (this.isStopped) return;
      const sync = at + PIECE_BYTES >= bytes.length ? "whole" : undefined;
      await this.store.append(this.held, `world.${generation}`, bytes.subarray(at, at + PIECE_BYTES), sync);
    }
    // The generation before is kept too, in case this one is damaged later.
    const before = this.restorable;
    this.restorable = this.highestKept = generation;
    await this.dropParts((number) => number < before);
  }

  private async startAfresh(): Promise<void> {
    await this.writes.catch(() => {});
    this.writes = Promise.resolve();
    this.queued = undefined;
    this.unwrittenBytes = 0;
    // A log that follows a whole snapshot has answered commands in it, even if its own snapshot failed.
    const isFollowing = this.firstLogged > 0 && this.restorable >= this.firstLogged;
    const unfinished = isFollowing && this.generation > this.restorable;
    if (isFollowing) this.highestKept = this.generation;
    if (!(await this.store.create(this.held))) return this.onLost();
    if (unfinished) await this.store.drop(this.held, `world.${this.generation}`);
    await this.dropParts((number) => number > this.highestKept);
    await this.writeFixedParts();
    this.generation = this.highestKept;
    this.firstLogged = this.highestKept + 1;
  }

  private async writeFixedParts(): Promise<void> {
    const { store, held } = this;
    const parts = await store.parts(held);
    for (const [part, bytes] of Object.entries(this.source.fixedParts ?? {})) {
      if (parts.includes(part) && (await store.read(held, part)).equals(bytes)) continue;
      await store.drop(held, part);
      await store.append(held, part, bytes, "whole");
    }
  }

  private async dropParts(isDropped: (generation: number) => boolean): Promise<void> {
    for (const part of await this.store.parts(this.held))
      if (isDropped(generationOf(part))) await this.store.drop(this.held, part);
  }

  private fail(error: unknown): void {
    if (this.isStopped) return;
    this.isLogging = false;
    this.entries = [];
    this.retryAt = performance.now() + RETRY_MS;
    reportFailure(error, this.held.room);
  }
}
