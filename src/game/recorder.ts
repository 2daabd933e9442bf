import { createWriteStream, type WriteStream } from "node:fs";
import type { Frame, World } from "../world/index.js";
import type { Command } from "./commands.js";
import { formatFor, type Hash, HASHED_PER_KIND, hashOf, LATEST_FORMAT, type RecordingHeader } from "./recording.js";

const MOST_UNWRITTEN_BYTES = 64 * 1024 * 1024;

/** Writes a room as lines of JSON: a header, then a line for each command and each tick. */
export class Recorder {
  private stream: WriteStream | undefined;
  private readonly seats = new Map<string, number>();
  private readonly hash: Hash;
  private joins = 0;

  constructor(
    file: string,
    header: Omit<RecordingHeader, "recording" | "format" | "startedAt">,
    private readonly onStop: (error: Error) => void,
  ) {
    const format = header.start ? LATEST_FORMAT : formatFor(header.game);
    for (const { id } of header.start?.players ?? []) this.seats.set(id, this.joins++);
    this.hash = hashOf(format)!;
    this.stream = createWriteStream(file).on("error", (error) => this.stop(error));
    this.write({ recording: "tickstate", format, startedAt: new Date().toISOString(), ...header });
  }

  command(command: Command): void {
    if (command.op === "join") this.seats.set(command.player, this.joins++);
    if (command.op === "leave") this.seats.delete(command.player);
    this.write(command);
  }

  /** Frames go as four numbers each, and name a player by its place in the order of joining. */
  tick(world: World, frames: [string, Frame][]): void {
    if (!this.stream) return;
    const flat = frames.flatMap(([player, { moveX, moveY, buttons }]) => [
      this.seats.get(player),
      moveX,
      moveY,
      buttons,
    ]);
    // A list that would say nothing is left out. An aim of null stays as it was.
    const [aims, moments] = (["aim", "moment"] as const).map((key) =>
      frames.some(([, frame]) => frame[key] !== undefined) ? frames.map(([, frame]) => frame[key]) : undefined,
    );
    this.write({ tick: world.tick, frames: flat, aims, moments, hash: this.hash(world, HASHED_PER_KIND) });
  }

  async close(world: World): Promise<void> {
    if (this.stream) this.write({ end: world.tick, hash: this.hash(world) });
    const { stream } = this;
    this.stream = undefined;
    if (stream) await new Promise((resolve) => stream.end(resolve));
  }

  private write(record: object): void {
    if (!this.stream) return;
    if (this.stream.writableLength > MOST_UNWRITTEN_BYTES) this.stop(new Error("the disk is not keeping up"));
    else this.stream.write(`${JSON.stringify(record)}\n`);
  }

  private stop(error: Error): void {
    this.stream?.destroy();
    this.stream = undefined;
    this.onStop(error);
  }
}
