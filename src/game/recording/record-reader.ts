import { readSync } from "node:fs";

const MAX_LINE_BYTES = 64 * 1024 * 1024;
const CHUNK_BYTES = 64 * 1024;

export class DamagedLine extends Error {}

/** How much of a file has been read. */
export interface FilePosition {
  bytes: number;
  lines: number;
}

/** Reads the lines of JSON of an open file. Several may read the same file, each from a position of its own. */
export class RecordReader {
  readonly at: FilePosition;
  private unread = Buffer.alloc(0);

  /** Without `from` it reads sequentially, so the file may be a pipe. */
  constructor(
    readonly file: string,
    private readonly descriptor: number,
    private readonly from?: FilePosition,
  ) {
    this.at = { bytes: 0, lines: 0, ...from };
  }

  /** Undefined at the end. */
  next(): object | undefined {
    for (;;) {
      const { text, isWhole } = this.nextLine();
      if (text === "" && isWhole) continue;
      try {
        return Object(JSON.parse(text));
      } catch {
        // Only the last line can have been cut short by a kill or a full disk.
        if (isWhole) throw new DamagedLine(`${this.file}:${this.at.lines}: This line is damaged.`);
        return undefined;
      }
    }
  }

  private nextLine(): { text: string; isWhole: boolean } {
    const { at } = this;
    const parts: Buffer[] = [];
    let end = this.unread.indexOf("\n");
    for (let length = 0; end < 0; end = this.unread.indexOf("\n")) {
      parts.push(this.unread);
      length += this.unread.length;
      at.bytes += this.unread.length;
      if (length > MAX_LINE_BYTES) throw new Error(`${this.file} has a line longer than ${MAX_LINE_BYTES} characters.`);
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      this.unread = chunk.subarray(0, readSync(this.descriptor, chunk, 0, CHUNK_BYTES, this.from ? at.bytes : null));
      if (this.unread.length === 0) break;
    }
    parts.push(this.unread.subarray(0, end + 1));
    this.unread = this.unread.subarray(end + 1);
    at.bytes += end + 1;
    at.lines++;
    return { text: Buffer.concat(parts).toString().trim(), isWhole: end >= 0 };
  }
}
