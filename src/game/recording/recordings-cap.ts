import { open, readdir, rm } from "node:fs/promises";
import { join } from "node:path";

const NAME = /^[\w-]+-\d{8}T\d{6}-[\w-]+\.jsonl$/;
const FIRST_BYTES = '{"recording":"tickstate"';
const LAST_LINE = /\n\{"end":.*\}\n$/;
const TAIL_BYTES = 256;
/** A room writes at every tick, so a recording with no end that has not changed for this long was cut short. */
const ABANDONED_MS = 60 * 60 * 1000;

interface Recording {
  name: string;
  bytes: number;
  writtenAt: number;
  finished: boolean;
}

/** `part` counts a room's recordings from 1. */
export function recordingName(game: string, roomId: string, part = 1): string {
  return `${game}-${new Date().toISOString().replace(/[-:]|\..*/g, "")}-${roomId}${part > 1 ? `-${part}` : ""}.jsonl`;
}

/** Keeps a folder's recordings within a size. It goes by the files alone, so processes may share the folder. */
export class RecordingsCap {
  /** The last scan, so that a finished recording is read only once. */
  private known = new Map<string, Recording>();

  constructor(
    private readonly folder: string,
    private readonly maxBytes: number,
  ) {}

  /** Deletes finished recordings, oldest first, until the rest fit. Returns the bytes that are left. */
  async trim(onDelete: (name: string) => void): Promise<number> {
    const recordings = await this.scan();
    let total = recordings.reduce((sum, { bytes }) => sum + bytes, 0);
    for (const { name, bytes, finished } of recordings.sort((a, b) => a.writtenAt - b.writtenAt)) {
      if (total <= this.maxBytes) break;
      if (!finished) continue;
      // One that cannot be deleted still counts, and the next is tried.
      const deleted = await rm(join(this.folder, name), { force: true }).then(
        () => true,
        () => false,
      );
      if (!deleted) continue;
      total -= bytes;
      onDelete(name);
    }
    return total;
  }

  private async scan(): Promise<Recording[]> {
    const found = new Map<string, Recording>();
    for (const entry of await readdir(this.folder, { withFileTypes: true })) {
      if (!entry.isFile() || !NAME.test(entry.name)) continue;
      const known = this.known.get(entry.name);
      // A file that has just gone, or that is not ours to read, is left alone.
      const recording = known?.finished ? known : await this.read(entry.name).catch(() => undefined);
      if (recording) found.set(entry.name, recording);
    }
    this.known = found;
    return [...found.values()];
  }

  private async read(name: string): Promise<Recording | undefined> {
    const file = await open(join(this.folder, name));
    const textAt = async (position: number, length: number) => {
      const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
      return buffer.toString("utf8", 0, bytesRead);
    };
    try {
      if ((await textAt(0, FIRST_BYTES.length)) !== FIRST_BYTES) return undefined;
      const { size, mtimeMs } = await file.stat();
      const ended = LAST_LINE.test(await textAt(Math.max(0, size - TAIL_BYTES), TAIL_BYTES));
      return { name, bytes: size, writtenAt: mtimeMs, finished: ended || Date.now() - mtimeMs > ABANDONED_MS };
    } finally {
      await file.close();
    }
  }
}
