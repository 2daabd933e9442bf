/** A record's bytes, and how often it has been written. One that never was has version 0. */
export interface Stored {
  version: number;
  bytes: Buffer;
}

/** Small records by key, which any process may change. A key is two names with a slash between: a collection, and an id in it. */
export interface Records {
  read(key: string): Promise<Stored>;
  /**
   * Writes only if the record still has this version, and resolves once that is safe from a power cut, as far as the store
   * can tell. After a rejection, or a false that a later write caused, it may or may not have been written.
   */
  write(key: string, version: number, bytes: Buffer): Promise<boolean>;
  /** In no particular order. */
  keys(collection: string): AsyncIterable<string>;
  close(): void;
}

export const ABSENT: Stored = { version: 0, bytes: Buffer.alloc(0) };

/** Records that last as long as the process. */
export class MemoryRecords implements Records {
  private readonly records = new Map<string, Stored>();

  async read(key: string) {
    return this.records.get(key) ?? ABSENT;
  }

  async write(key: string, version: number, bytes: Buffer) {
    if ((this.records.get(key) ?? ABSENT).version !== version) return false;
    this.records.set(key, { version: version + 1, bytes });
    return true;
  }

  async *keys(collection: string) {
    yield* [...this.records.keys()].filter((key) => key.startsWith(`${collection}/`));
  }

  close() {}
}
