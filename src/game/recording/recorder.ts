import { createWriteStream, type WriteStream } from "node:fs";
import { hashWorld, type Simulation } from "../../world/internal.js";
import type { Command } from "../room/commands.js";
import { type WorldObserver, type Frames, Journal } from "./journal.js";
import { HASHED_PER_KIND, LATEST_FORMAT, type RecordingHeader } from "./recording.js";

const MAX_UNWRITTEN_BYTES = 64 * 1024 * 1024;
const START_BYTES_PER_LINE = 768 * 1024;
/** A recording holds the secret of its room's draws, and all that its players sent. */
const OWNER_ONLY = 0o600;

/** Writes a room as lines of JSON: a header, then a line for each command and each tick. */
export class Recorder implements WorldObserver {
  private stream: WriteStream | undefined;
  private readonly journal: Journal;
  private readonly maxUnwritten: number;

  /** `start` is the world saved as it is now, for a recording that begins after its room did. */
  constructor(
    file: string,
    private readonly world: Simulation,
    start: Uint8Array | undefined,
    private readonly onStop: (error: Error) => void,
    startedAt = new Date(),
  ) {
    const { data, code } = world.rules;
    const header: RecordingHeader = {
      recording: "tickstate",
      format: LATEST_FORMAT,
      rulesVersion: world.rulesVersion,
      startedAt: startedAt.toISOString(),
      seed: world.seed,
      key: world.context.secret?.key,
      npcs: world.npcsAsked,
      hasCode: Object.values(code ?? {}).some(Boolean),
      game: data,
      startBytes: start?.length,
    };
    this.journal = new Journal(world);
    this.maxUnwritten = MAX_UNWRITTEN_BYTES + 2 * (start?.length ?? 0);
    this.stream = createWriteStream(file, { mode: OWNER_ONLY }).on("error", (error) => this.stop(error));
    this.write(header);
    if (start) this.writeStart(Buffer.from(start.buffer, start.byteOffset, start.length));
  }

  command(command: Command): void {
    this.write(this.journal.command(command));
  }

  tick(frames: Frames): void {
    if (this.stream) this.write({ ...this.journal.tick(frames), hash: hashWorld(this.world, HASHED_PER_KIND) });
  }

  async close(): Promise<void> {
    if (this.stream) this.write({ end: this.world.tick, hash: hashWorld(this.world) });
    const { stream } = this;
    this.stream = undefined;
    if (stream) await new Promise((resolve) => stream.end(resolve));
  }

  private writeStart(start: Buffer): void {
    for (let at = 0; at < start.length; at += START_BYTES_PER_LINE)
      this.write({ start: start.toString("base64", at, at + START_BYTES_PER_LINE) });
  }

  private write(record: object): void {
    if (!this.stream) return;
    if (this.stream.writableLength > this.maxUnwritten) this.stop(new Error("the disk is not keeping up"));
    else this.stream.write(`${JSON.stringify(record)}\n`);
  }

  private stop(error: Error): void {
    this.stream?.destroy();
    this.stream = undefined;
    this.onStop(error);
  }
}
