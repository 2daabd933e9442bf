import { constantsOf, describeWorld, hashWorld, pack, seal, type Simulation } from "../../world/internal.js";
import { type Frames, Journal, type WorldObserver } from "../recording/journal.js";
import type { Command } from "../room/commands.js";
import { inSlices } from "../room/slices.js";
import { encodeMap } from "./stored-map.js";

const SNAPSHOT_SECONDS = 15;
/** A snapshot is due sooner once the ticks since the last have taken this long, which a restore must spend again. */
const MAX_REPLAY_MS = 1000;
/** Or this long for each byte of a snapshot, if that is more: about ten times what taking and writing it costs. */
const REPLAY_MS_PER_BYTE = 1e-4;
/** The buffer for snapshots is made this much larger than needed, so that a growing world seldom needs a new one. */
const HEADROOM = 1.1;
const HASH_EVERY = 120;
/** How many NPCs of each kind are in a hash of the log. Part of the kept-room format. */
export const HASHED_PER_KIND = 8;
/** Marks where a snapshot was taken. From there on, frames name players by their order in that snapshot. */
const SNAPSHOT_ENTRY = { snapshot: true };

/** Takes a world's snapshots, and writes a log entry for each command and tick between them. */
export class WorldLog implements WorldObserver {
  private journal: Journal;
  private dueAt = 0;
  private replayMs = 0;
  /** All snapshots share this buffer, because a new large one for each would set off a full garbage collection. */
  private memory = new Uint8Array(0);

  constructor(
    private readonly world: Simulation,
    private readonly write: (entry: object) => void,
  ) {
    this.journal = new Journal(world);
  }

  snapshot(): Promise<Uint8Array> {
    // Random, so that rooms which were restored together do not take their snapshots together.
    this.dueAt = performance.now() + SNAPSHOT_SECONDS * 1000 * (1 - Math.random() / 4);
    this.replayMs = 0;
    this.journal = new Journal(this.world);
    this.write(SNAPSHOT_ENTRY);
    const saved = describeWorld(this.world);
    const game = { ...saved.game, map: encodeMap(saved.game.map).hash };
    const options = { constants: constantsOf(saved), allocate: (length: number) => this.allocate(length) };
    return inSlices(seal(pack({ ...saved, game }, options)));
  }

  private allocate(length: number): Uint8Array<ArrayBuffer> {
    if (length > this.memory.length) this.memory = new Uint8Array(8 * Math.ceil((length * HEADROOM) / 8));
    return this.memory.subarray(0, length).fill(0);
  }

  isSnapshotDue(): boolean {
    const maxReplayMs = Math.max(MAX_REPLAY_MS, this.memory.length * REPLAY_MS_PER_BYTE);
    return this.replayMs >= maxReplayMs || performance.now() >= this.dueAt;
  }

  command(command: Command): void {
    this.write(this.journal.command(command));
    // The log cannot hold the new code, so a reload needs a new snapshot.
    if (command.op === "redefine") this.dueAt = 0;
  }

  tick(frames: Frames, workMs: number): void {
    const { world } = this;
    const entry = this.journal.tick(frames);
    this.replayMs += workMs;
    this.write(world.tick % HASH_EVERY === 0 ? { ...entry, hash: hashWorld(world, HASHED_PER_KIND) } : entry);
  }
}
