import { Bytes } from "./bytes.js";

const FIRST_BYTES = 4096;

/** The part of a room's next patch that differs by client. Each piece is written once, however many get it. */
export class Patch extends Bytes {
  /** Those who have been given some of it. */
  readonly recipients: Recipient[] = [];

  constructor() {
    super(FIRST_BYTES);
  }

  /** Gives each of them what has been written since `start`. */
  share(start: number, recipients: Recipient[], openMap?: object): void {
    const end = this.offset;
    if (end > start) for (let i = 0; i < recipients.length; i++) recipients[i].add(start, end, openMap);
  }

  /** Shares that were not taken are dropped, since their runs would point at others' bytes in the next patch. */
  clear(): void {
    while (this.recipients.length > 0) this.recipients.pop()!.drop();
    this.offset = 0;
  }
}

/** One client's share of a patch, as runs of its bytes. Pieces that follow each other make one run. */
export class Recipient {
  /** The map that its last piece was an operation of, so that the next need not name it. */
  openMap: object | undefined = undefined;
  /** The maps that its client has been given, each as the bit of its field. */
  knownMaps = 0;
  /** The last run. */
  private start = 0;
  private end = 0;
  /** The starts and ends of those before it. The first `count` are in use. */
  private readonly bounds: number[] = [];
  private count = 0;

  constructor(private readonly patch: Patch) {}

  add(start: number, end: number, openMap: object | undefined): void {
    if (this.end === 0) this.patch.recipients.push(this);
    if (start !== this.end) {
      this.endRun();
      this.start = start;
    }
    this.end = end;
    this.openMap = openMap;
  }

  /** Its bytes, which hold until the patch is next written to. It is left with none. */
  take(): Uint8Array {
    this.endRun();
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

  private endRun(): void {
    if (this.start === this.end) return;
    this.bounds[this.count++] = this.start;
    this.bounds[this.count++] = this.end;
    this.start = this.end;
  }
}
