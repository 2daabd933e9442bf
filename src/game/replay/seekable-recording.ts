import { closeSync, fstatSync, openSync } from "node:fs";
import { constants, deflateRawSync, inflateRawSync } from "node:zlib";
import type { Code } from "../../fsm/index.js";
import { Playhead, type PlayheadState } from "./playhead.js";
import { RecordReader } from "../recording/record-reader.js";
import { inSlices } from "../room/slices.js";

const SPACING_MS = 100;
const MAX_BYTES = 256 * 1024 * 1024;

export interface SeekableRecordingOptions {
  code?: Code;
  /** The limit on all keyframes together. The first is kept whatever its size. */
  maxBytes?: number;
  /** Returns the time in ms. */
  clock?(): number;
}

interface Keyframe {
  tick: number;
  position: PlayheadState;
  /** Saved and compressed. */
  world: Buffer;
  bytes: number;
}

/**
 * A recording that can be opened at any tick. One run through it checks its hashes and keeps keyframes. They are spaced
 * by the time that the ticks took, so a seek costs the same in a small world and a large one. Records stay in the file.
 */
export class SeekableRecording {
  readonly first: number;
  /** The last tick that has been indexed. */
  last: number;
  /** The share of the file that has been indexed; undefined once it all is. */
  progress: number | undefined = 0;
  readonly indexed: Promise<void>;
  /** The first tick whose hash is not the recorded one. */
  differsAt: number | undefined;
  /** Why it ends before its room did. */
  cutShort: string | undefined;
  keyframes: Keyframe[] = [];
  private spacingMs = SPACING_MS;
  private readonly descriptor: number;
  private isClosed = false;

  constructor(
    readonly file: string,
    private readonly options: SeekableRecordingOptions = {},
  ) {
    this.descriptor = openSync(file, "r");
    try {
      if (!fstatSync(this.descriptor).isFile()) throw new Error(`${file} is a pipe. Seeking needs a file.`);
      const head = Playhead.open(new RecordReader(file, this.descriptor, { bytes: 0, lines: 0 }), options.code);
      this.first = this.last = head.world.tick;
      this.addKeyframe(head);
      this.indexed = inSlices(this.index(head));
    } catch (error) {
      closeSync(this.descriptor);
      throw error;
    }
  }

  get keyframeBytes(): number {
    return this.keyframes.reduce((sum, { bytes }) => sum + bytes, 0);
  }

  /** A playhead just after an indexed tick. It moves and returns `near` if that is quicker than a keyframe. */
  seek(tick: number, near?: Playhead): Playhead {
    const { position, world, tick: start } = this.keyframes.findLast((keyframe) => keyframe.tick <= tick)!;
    // Going on by one tick keeps the listeners that breakpoints have on the world.
    const isNear = near && near.world.tick <= tick && near.world.tick >= Math.min(start, tick - 1);
    const head = isNear
      ? near
      : new Playhead(new RecordReader(this.file, this.descriptor, position.at), position, inflateRawSync(world));
    while (head.world.tick < tick) if (!head.next()) throw new Error(`${this.file} has changed since it was opened.`);
    return head;
  }

  close(): void {
    this.isClosed = true;
    closeSync(this.descriptor);
  }

  private *index(head: Playhead): Generator<void> {
    const { clock = () => performance.now() } = this.options;
    const { size } = fstatSync(this.descriptor);
    let workMs = 0;
    try {
      while (!this.isClosed) {
        const start = clock();
        const record = head.next();
        workMs += clock() - start;
        if (!record) throw new Error("The recording was cut short, or is still being written.");
        if (this.differsAt === undefined && !head.matches()) this.differsAt = head.world.tick;
        if (record === "end") break;
        if (record === "tick") {
          this.last = head.world.tick;
          this.progress = Math.min(1, head.records.at.bytes / size);
          if (workMs >= this.spacingMs) {
            workMs = 0;
            this.addKeyframe(head);
          }
        }
        yield;
      }
    } catch (error) {
      this.cutShort = (error as Error).message;
    }
    this.progress = undefined;
  }

  private addKeyframe(head: Playhead): void {
    const position = head.position();
    const world = deflateRawSync(head.world.save(), { level: constants.Z_BEST_SPEED });
    const bytes = world.buffer.byteLength + JSON.stringify([position.players, position.faults]).length;
    this.keyframes.push({ tick: head.world.tick, position, world, bytes });
    while (this.keyframeBytes > (this.options.maxBytes ?? MAX_BYTES) && this.keyframes.length > 1) {
      this.keyframes = this.keyframes.filter((_, index) => index % 2 === 0);
      this.spacingMs *= 2;
    }
  }
}
