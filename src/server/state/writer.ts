import { setTimeout as delay } from "node:timers/promises";
import { reportFailure } from "./failures.js";
import { encodeLine, FORMAT, type Line, numberOf } from "./generations.js";
import type { Holding, Store } from "./store.js";

const PIECE_BYTES = 1024 * 1024;
const RETRY_MS = 2000;
const MAX_UNWRITTEN_BYTES = 16 * 1024 * 1024;
/** A player is let in after this long, whether or not its seat has been stored. */
const LONGEST_WAIT_MS = 1000;

/** What is kept of a room. Each is called between ticks. */
export interface Source {
  /** It must have copied the world by the time it returns. The bytes hold until the next call. */
  snapshot(): Promise<Uint8Array>;
  isSnapshotDue(): boolean;
  facts(): unknown;
}

/** What the store already has of a restored room: the generation that it came from, and the highest of any part. */
export interface Origin {
  whole: number;
  highest: number;
}

/** Writes one room's snapshots and log. After a failure the log has a gap, so it waits, and starts afresh. */
export class RoomWriter {
  private generation = 0;
  /** The latest generation that can be restored. */
  private whole: number;
  /** A fresh start deletes whatever is numbered above this. */
  private floor: number;
  /** The generation since which the log has no gap. */
  private firstLogged = 0;
  private isLogging = false;
  private isStopped = false;
  private retryAt = 0;
  private entries: object[] = [];
  private facts = "";
  private logBytes = 0;
  private unwrittenBytes = 0;
  /** The log's writes, in order. After one has failed, the rest are not tried. */
  private writes = Promise.resolve();
  private saving: Promise<void> | undefined;

  constructor(
    private readonly store: Store,
    readonly holding: Holding,
    private readonly source: Source,
    private readonly onLost: () => void,
    origin?: Origin,
  ) {
    this.whole = origin?.whole ?? 0;
    this.floor = origin?.highest ?? 0;
  }

  /** The entry must not change afterwards. */
  write(entry: object): void {
    if (this.isLogging) this.entries.push(entry);
  }

  /** Call about twice a second. */
  maintain(): void {
    this.flush();
    if (this.isLogging ? this.source.isSnapshotDue() : performance.now() >= this.retryAt) void this.snapshot();
  }

  /** Resolves once the room as it is now could be restored, or soon in any case. */
  async secure(): Promise<void> {
    const write = async () => {
      this.maintain();
      if (this.whole < this.firstLogged || !this.isLogging) await this.saving;
      this.flush();
      await this.writes.catch(() => {});
    };
    await Promise.race([write(), delay(LONGEST_WAIT_MS, undefined, { ref: false })]);
  }

  /** Ends with a snapshot, so that the next process has nothing to replay. */
  async finish(): Promise<void> {
    this.flush();
    await this.saving;
    await this.snapshot();
    await this.stop();
  }

  /** Resolves once no write is under way. */
  async stop(): Promise<void> {
    this.isStopped = true;
    this.isLogging = false;
    await Promise.allSettled([this.saving, this.writes]);
  }

  private flush(): void {
    if (!this.isLogging) return;
    const facts = this.source.facts();
    const hasNewFacts = JSON.stringify(facts) !== this.facts;
    if (this.entries.length > 0 || hasNewFacts)
      this.append({ entries: this.entries.splice(0), facts: hasNewFacts ? facts : undefined });
  }

  private append(line: Line): void {
    if (this.unwrittenBytes > MAX_UNWRITTEN_BYTES) return this.fail(new Error("it is not keeping up"));
    const [part, bytes] = [`log.${this.generation}`, encodeLine(line)];
    if (line.facts) this.facts = JSON.stringify(line.facts);
    this.logBytes += bytes.length;
    this.unwrittenBytes += bytes.length;
    this.writes = this.writes.then(async () => {
      await this.store.append(this.holding, part, bytes);
      this.unwrittenBytes -= bytes.length;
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
    this.flush();
    const follows = this.isLogging ? this.logBytes : undefined;
    if (follows === undefined) await this.startAfresh();
    if (this.isStopped) return;
    const generation = ++this.generation;
    this.isLogging = true;
    this.logBytes = 0;
    const sealing = this.source.snapshot();
    this.append({ format: FORMAT, follows, facts: this.source.facts() });
    // A snapshot is of no use without the first line of its log.
    const bytes = await sealing;
    await this.writes;
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
      if (this.isStopped) return;
      const isLast = at + PIECE_BYTES >= bytes.length;
      await this.store.append(this.holding, `world.${generation}`, bytes.subarray(at, at + PIECE_BYTES), isLast);
    }
    // The generation before is kept too, in case this one is damaged later.
    const before = this.whole;
    this.whole = this.floor = generation;
    await this.dropParts((number) => number < before);
  }

  private async startAfresh(): Promise<void> {
    await this.writes.catch(() => {});
    this.writes = Promise.resolve();
    this.unwrittenBytes = 0;
    if (!(await this.store.create(this.holding))) return this.onLost();
    await this.dropParts((number) => number > this.floor);
    this.generation = this.floor;
    this.firstLogged = this.floor + 1;
  }

  private async dropParts(isDropped: (generation: number) => boolean): Promise<void> {
    for (const part of await this.store.parts(this.holding))
      if (isDropped(numberOf(part))) await this.store.drop(this.holding, part);
  }

  private fail(error: unknown): void {
    if (this.isStopped) return;
    this.isLogging = false;
    this.entries = [];
    this.retryAt = performance.now() + RETRY_MS;
    reportFailure(error, this.holding.room);
  }
}
