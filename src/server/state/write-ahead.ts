import { accessSync, statSync } from "node:fs";
import { type FileHandle, open, readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { reportFailure } from "./failures.js";
import { PRIVATE_FILE, syncFolder, unlessMissing, withFile } from "./files.js";
import { decodeLines, encodeLine } from "./lines.js";

/** Flushes start at least this far apart. An append waits half of it on average. */
const GROUP_MS = 25;
/** How long appends stay in a segment before they are copied to their own files. */
const SEGMENT_MS = 10_000;
const SEGMENT = /^ahead\.(\d+)$/;

/** A segment has a line for each group, which is a list of these. The bytes are read as Latin-1. */
type Append = [file: string, offset: number, bytes: string];

interface Segment {
  path: string;
  handle: FileHandle;
  files: Set<string>;
}

/**
 * A write-ahead log for the files under one folder. A flush costs about the same whatever its size, so the appends of
 * all rooms are flushed together to a segment, `ahead.<n>`, and reach their own files later.
 */
export class WriteAheadLog {
  /** The size that each file has with its appends. */
  private readonly sizes = new Map<string, number>();
  private group: { appends: Append[]; flushed: Promise<void> } | undefined;
  private flushedAt = -Infinity;
  private segments = 0;
  private current: Segment | undefined;
  /** Segments that take no more appends, and are yet to be copied. Oldest first. */
  private readonly closed: Segment[] = [];
  private writing: Promise<unknown> = Promise.resolve();
  private copying: Promise<unknown> = Promise.resolve();
  private readonly timer = setInterval(() => this.copyAll().catch(reportFailure), SEGMENT_MS).unref();

  constructor(private readonly folder: string) {}

  /** Copies the segments that a process has left in a folder. It may be cut off and run again. */
  static async recover(folder: string): Promise<void> {
    const names = (await unlessMissing(readdir(folder))) ?? [];
    const numbers = names.flatMap((name) => SEGMENT.exec(name)?.[1] ?? []).map(Number);
    for (const number of numbers.sort((a, b) => a - b)) await copySegment(folder, join(folder, `ahead.${number}`));
  }

  /** Adds to a file that exists, named from the folder. Resolves once the bytes are safe from a power cut. */
  append(file: string, bytes: Uint8Array): Promise<void> {
    const offset = this.sizes.get(file) ?? statSync(join(this.folder, file)).size;
    this.sizes.set(file, offset + bytes.length);
    this.group ??= { appends: [], flushed: this.inTurn(() => this.flushGroup()) };
    this.group.appends.push([file, offset, Buffer.from(bytes).toString("latin1")]);
    return this.group.flushed;
  }

  /** Brings up to date a file, or all in a subfolder. Call it before they are read, moved or replaced. */
  async settle(name: string): Promise<void> {
    const segments = [...this.closed, ...(this.current ? [this.current] : [])];
    if (segments.some(({ files }) => [...files].some((file) => isWithin(file, name)))) await this.copyAll();
    this.forget(name);
  }

  /** For a file or a subfolder that has been deleted for good. */
  forget(name: string): void {
    for (const file of this.sizes.keys()) if (isWithin(file, name)) this.sizes.delete(file);
  }

  /** What has not been copied is left for `recover`. */
  async close(): Promise<void> {
    clearInterval(this.timer);
    await Promise.all([this.inTurn(() => this.closeSegment()), this.copying]);
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.writing.then(work);
    this.writing = done.catch(() => {});
    return done;
  }

  private async flushGroup(): Promise<void> {
    const wait = this.flushedAt + GROUP_MS - performance.now();
    if (wait > 0) await delay(wait);
    this.flushedAt = performance.now();
    const { appends } = this.group!;
    this.group = undefined;
    try {
      const { path, handle, files } = (this.current ??= await this.openSegment());
      for (const [file] of appends) files.add(file);
      await handle.appendFile(encodeLine(appends));
      // An open file can still be written after its folder was renamed, but whoever did that may have read it already.
      accessSync(path);
    } catch (error) {
      // Nothing can be read after a line that was cut off.
      await this.closeSegment();
      throw error;
    }
  }

  private async openSegment(): Promise<Segment> {
    const path = join(this.folder, `ahead.${++this.segments}`);
    await (await open(path, "a", PRIVATE_FILE)).close();
    await syncFolder(this.folder);
    // With "s", a write returns once it is on the disk.
    return { path, handle: await open(path, "as"), files: new Set() };
  }

  private async closeSegment(): Promise<void> {
    const segment = this.current;
    if (!segment) return;
    this.current = undefined;
    this.closed.push(segment);
    await segment.handle.close().catch(reportFailure);
  }

  private copyAll(): Promise<void> {
    const done = this.copying.then(async () => {
      await this.inTurn(() => this.closeSegment());
      for (; this.closed.length > 0; this.closed.shift()) await copySegment(this.folder, this.closed[0].path);
    });
    this.copying = done.catch(() => {});
    return done;
  }
}

function isWithin(file: string, name: string): boolean {
  return file === name || file.startsWith(`${name}/`);
}

async function copySegment(folder: string, path: string): Promise<void> {
  const segment = await unlessMissing(readFile(path));
  if (!segment) return;
  // Appends that follow each other are joined, so that a file takes one write.
  const runs = new Map<string, { offset: number; bytes: string }[]>();
  for (const [file, offset, bytes] of decodeLines<Append[]>(segment).lines.flat()) {
    if (!runs.has(file)) runs.set(file, []);
    const last = runs.get(file)!.at(-1);
    if (last && last.offset + last.bytes.length === offset) last.bytes += bytes;
    else runs.get(file)!.push({ offset, bytes });
  }
  for (const [file, ofFile] of runs) {
    const write = async (handle: FileHandle) => {
      for (const { offset, bytes } of ofFile) {
        const buffer = Buffer.from(bytes, "latin1");
        for (let at = 0; at < buffer.length;)
          at += (await handle.write(buffer, at, buffer.length - at, offset + at)).bytesWritten;
      }
      await handle.datasync();
    };
    // A file that is missing belongs to a room that has ended.
    await unlessMissing(withFile(join(folder, file), "r+", write));
  }
  await rm(path, { force: true });
}
