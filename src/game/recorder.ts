import { createWriteStream, type WriteStream } from "node:fs";
import { hashWorld } from "../world/hash.js";
import type { Frame } from "../world/player.js";
import type { GameData } from "../world/rules.js";
import type { World } from "../world/world.js";
import type { Command } from "./commands.js";

export const RECORDING_FORMAT = 1;
/** NPCs of each kind in one tick's hash. Part of the format. */
export const HASHED_PER_KIND = 64;
const MOST_UNWRITTEN_BYTES = 64 * 1024 * 1024;

export interface RecordingHeader {
  recording: "tickstate";
  format: number;
  startedAt: string;
  seed: number;
  npcs?: number;
  /** Whether a replay needs the game's module. Code is never stored, so opening a recording never runs any. */
  hasCode: boolean;
  game: GameData;
}

/** Writes a room as lines of JSON: a header, then a line for each command and each tick. */
export class Recorder {
  private stream: WriteStream | undefined;
  private readonly seats = new Map<string, number>();
  private joins = 0;

  constructor(
    file: string,
    header: Omit<RecordingHeader, "recording" | "format" | "startedAt">,
    private readonly onStop: (error: Error) => void,
  ) {
    this.stream = createWriteStream(file).on("error", (error) => this.stop(error));
    this.write({ recording: "tickstate", format: RECORDING_FORMAT, startedAt: new Date().toISOString(), ...header });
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
    this.write({ tick: world.tick, frames: flat, hash: hashWorld(world, HASHED_PER_KIND) });
  }

  async close(world: World): Promise<void> {
    if (this.stream) this.write({ end: world.tick, hash: hashWorld(world) });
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
