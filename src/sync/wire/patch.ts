import { Bytes } from "./bytes.js";

/** The part of a room's next patch that differs by client. Each piece is written once, however many get it. */
export class Patch extends Bytes {
  /** The recipients that have a part of this patch. */
  readonly recipients: Recipient[] = [];

  /** Gives each recipient the bytes written since `start`. */
  share(start: number, recipients: Recipient[], openMap?: object): void {
    const end = this.offset;
    if (end > start) for (let i = 0; i < recipients.length; i++) recipients[i].add(start, end, openMap);
  }

  /**
   * Starts the next patch. Parts that were not taken are dropped, because their offsets would point into that patch.
   */
  clear(): void {
    while (this.recipients.length > 0) this.recipients.pop()!.drop();
    this.offset = 0;
  }
}

/** One client's part of a patch, as ranges of its bytes. Adjacent ranges are merged. */
export class Recipient {
  /**
   * The map that the client's decoder has selected at the end of these bytes, so that it need not be selected again.
   */
  openMap: object | undefined = undefined;
  /** The maps that its client has been given, each as the bit of its field. */
  knownMaps = 0;
  /** The last range. */
  private start = 0;
  private end = 0;
  /** The starts and ends of the earlier ranges. The first `count` numbers are in use. */
  private readonly bounds: number[] = [];
  private count = 0;

  constructor(private readonly patch: Patch) {}

  add(start: number, end: number, openMap: object | undefined): void {
    if (this.end === 0) this.patch.recipients.push(this);
    if (start !== this.end) {
      this.endRange();
      this.start = start;
    }
    this.end = end;
    this.openMap = openMap;
  }

  /** Returns its bytes and empties it. They are valid until the patch is next written to. */
  take(): Uint8Array {
    this.endRange();
    const { patch, bounds, count } = this;
    const start = patch.offset;
    for (let i = 0; i < count; i += 2) patch.repeat(bounds[i], bounds[i + 1]);
    const bytes = patch.since(start);
    patch.offset = start;
    this.drop();
    return bytes;
  }

  drop(): void {
    this.start = this.end = this.count = 0;
    this.openMap = undefined;
  }

  private endRange(): void {
    if (this.start === this.end) return;
    this.bounds[this.count++] = this.start;
    this.bounds[this.count++] = this.end;
    this.start = this.end;
  }
}
