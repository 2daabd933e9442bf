import { type BitSet, forEachIndex, include, lowestIndex, onlyIndex, wordOf } from "../bit-set.js";
import { Bytes } from "./bytes.js";

/** Some of a room's recipients, by their indexes. */
export type Audience = BitSet;

export const NOBODY: Readonly<Audience> = [];

/**
 * The part of a room's next patch that differs by client. Each piece is written once, however many get it. A recipient
 * notes only where its runs of pieces start and end, so a piece that a whole crowd gets costs little more than one that one gets.
 */
export class Patch extends Bytes {
  /** By index. */
  private readonly recipients: (Recipient | undefined)[] = [];
  /** Who gets the last piece that was shared. */
  private readonly audience: Audience = [];
  /** Where that piece ends. */
  private sharedEnd = 0;

  /** Call `close` once no entry has it as a viewer. */
  open(): Recipient {
    const free = this.recipients.indexOf(undefined);
    const index = free < 0 ? this.recipients.length : free;
    if (index >> 5 === this.audience.length) this.audience.push(0);
    return (this.recipients[index] = new Recipient(this, index));
  }

  close(recipient: Recipient): void {
    this.endRuns();
    this.recipients[recipient.index] = undefined;
    recipient.drop();
  }

  /** Gives an audience the bytes written since `start`. Bytes that are never shared, as after a throw, go to nobody. */
  share(start: number, audience: Readonly<Audience>): void {
    if (start === this.offset) return;
    if (start > this.sharedEnd) this.endRuns();
    this.setAudience(start, audience);
    this.sharedEnd = this.offset;
  }

  endRuns(): void {
    this.setAudience(this.sharedEnd, NOBODY);
  }

  /** An equal audience to keep. In a large world most entries have one viewer, and those share theirs. */
  kept(audience: Readonly<Audience>): Readonly<Audience> {
    const only = onlyIndex(audience);
    return only < 0 ? audience : this.recipients[only]!.alone;
  }

  membersOf(audience: Readonly<Audience>): Recipient[] {
    const members: Recipient[] = [];
    forEachIndex(audience, (index) => members.push(this.recipients[index]!));
    return members;
  }

  /**
   * Starts the next patch. Parts that were not taken are dropped, because their offsets would point into that patch.
   */
  clear(): void {
    this.endRuns();
    for (const recipient of this.recipients) recipient?.drop();
    this.offset = this.sharedEnd = 0;
  }

  private setAudience(offset: number, next: Readonly<Audience>): void {
    const { audience, recipients } = this;
    for (let word = 0; word < audience.length; word++) {
      const bits = wordOf(next, word);
      for (let changed = bits ^ audience[word]; changed !== 0; changed &= changed - 1)
        recipients[lowestIndex(word, changed)]!.addBound(offset);
      audience[word] = bits;
    }
  }
}

/** One client's part of a patch, as runs of its bytes. */
export class Recipient {
  /** The maps that its client has been given, each as the bit of its field. */
  knownMaps = 0;
  /** The audience of it and no other. */
  readonly alone: Readonly<Audience>;
  /** The start and the end of each run, by turns. The first `count` are in use. */
  private readonly bounds: number[] = [];
  private count = 0;

  constructor(
    private readonly patch: Patch,
    /** Its bit in an audience. */
    readonly index: number,
  ) {
    const alone: Audience = [];
    include(alone, index);
    this.alone = alone;
  }

  addBound(offset: number): void {
    this.bounds[this.count++] = offset;
  }

  /** Returns its bytes and empties it. They are valid until the patch is next written to. */
  take(): Uint8Array {
    const { patch, bounds } = this;
    patch.endRuns();
    const start = patch.offset;
    for (let i = 0; i < this.count; i += 2) patch.repeat(bounds[i], bounds[i + 1]);
    const bytes = patch.since(start);
    patch.offset = start;
    this.drop();
    return bytes;
  }

  drop(): void {
    this.count = 0;
  }
}
