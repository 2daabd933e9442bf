import { quote } from "../../fsm/internal.js";
import type { Generation, RoomWriter, SavedSeat } from "../../server/internal.js";
import type { Rules } from "../../world/index.js";
import {
  blankOptions,
  carryOver,
  compileRules,
  DamagedSave,
  describeWorld,
  hashWorld,
  type SavedWorld,
  readSave,
  Simulation,
} from "../../world/internal.js";
import type { Command } from "../room/commands.js";
import { type Follower, type Frames, Journal, Playback } from "../recording/journal.js";
import type { SavedSession } from "../room/session.js";
import { inSlices } from "../room/slices.js";

const SNAPSHOT_SECONDS = 15;
/** A snapshot is due sooner once the ticks since the last have taken this long, which a restore must spend again. */
const MAX_REPLAY_MS = 1000;
/** Or this long for each byte of a snapshot, if that is more: about ten times what taking and writing it costs. */
const REPLAY_MS_PER_BYTE = 1e-4;
const SPARE = 1.1;
const HASH_EVERY = 120;
/** Part of kept-room format 1. */
const HASHED_PER_KIND = 8;

/** What a kept room has beside its world. Part of kept-room format 1. */
export interface RoomFacts {
  game: string;
  seats: SavedSeat[];
  revision: number;
  /** No schema object has had this id or a higher one. */
  nextRefId: number;
  /** How many have been started. */
  recordings: number;
}

export interface SavedRoom extends SavedSession {
  facts: RoomFacts;
}

/** Gives a room's writer the snapshots of a world, and the log of what happens between them. */
export class WorldLog implements Follower {
  private journal: Journal;
  private dueAt = 0;
  private replayMs = 0;
  /** Each snapshot is written before the next is taken. A new large buffer for each would set off a full collection. */
  private memory = new Uint8Array(0);

  constructor(
    private readonly world: Simulation,
    private readonly writer: () => RoomWriter,
  ) {
    this.journal = new Journal(world);
  }

  snapshot(): Promise<Uint8Array> {
    // Random, so that rooms which were restored together do not take their snapshots together.
    this.dueAt = performance.now() + SNAPSHOT_SECONDS * 1000 * (1 - Math.random() / 4);
    this.replayMs = 0;
    this.journal = new Journal(this.world);
    this.writer().write(RENUMBERED);
    return inSlices(this.world.saveInSlices((length) => this.allocate(length)));
  }

  private allocate(length: number): Uint8Array<ArrayBuffer> {
    if (length > this.memory.length) this.memory = new Uint8Array(8 * Math.ceil((length * SPARE) / 8));
    return this.memory.subarray(0, length).fill(0);
  }

  isSnapshotDue(): boolean {
    const mostReplayMs = Math.max(MAX_REPLAY_MS, this.memory.length * REPLAY_MS_PER_BYTE);
    return this.replayMs >= mostReplayMs || performance.now() >= this.dueAt;
  }

  command(command: Command): void {
    this.writer().write(this.journal.command(command));
    // The log has the new machines, but not the new code.
    if (command.op === "redefine") this.dueAt = 0;
  }

  tick(frames: Frames, workMs: number): void {
    const { world } = this;
    const entry = this.journal.tick(frames);
    this.replayMs += workMs;
    this.writer().write(world.tick % HASH_EVERY === 0 ? { ...entry, hash: hashWorld(world, HASHED_PER_KIND) } : entry);
  }
}

/** Where a snapshot was taken. From there on, frames name players by their order in the world at that point. */
const RENUMBERED = { snapshot: true };

/** Undefined if the snapshot is damaged. Throws, with the cause, if no game here can go on from it. */
export async function loadRoom(
  generation: Generation,
  rulesOf: (game: string) => Rules | undefined,
  onWarning: (message: string) => void,
): Promise<SavedRoom | undefined> {
  const facts = generation.facts as RoomFacts;
  const rules = rulesOf(facts.game);
  if (!rules) throw new Error(`It is of the game ${quote(facts.game)}, which this process does not host.`);
  const saved = await inSlices(readSave(generation.snapshot)).catch((error: unknown) => {
    if (!(error instanceof DamagedSave)) throw error;
  });
  if (!saved) return undefined;
  const hasMore = generation.entries.some((entry) => !("snapshot" in entry));
  const world = hasMore ? await inSlices(catchUp(saved, generation.entries, rules, onWarning)) : saved;
  // For its refusal, before a room is made.
  carryOver(world, rules);
  return {
    world,
    facts,
    revision: facts.revision,
    nextRefId: facts.nextRefId,
    auths: new Map(facts.seats.map(({ id, auth }) => [id, auth])),
  };
}

/** The log is played with the machines and the rules that it was written under. No task is run: it has their results. */
function* catchUp(
  saved: SavedWorld,
  entries: object[],
  { code }: Rules,
  onWarning: (message: string) => void,
): Generator<void, SavedWorld> {
  const world = new Simulation(oldRules(saved, code), {
    ...blankOptions(saved),
    rulesVersion: saved.rulesVersion,
    onFault() {},
    takeJob() {},
  });
  yield* world.populate(saved);
  let playback = new Playback(world);
  let differsAt: number | undefined;
  for (const entry of entries) {
    if ("snapshot" in entry) playback = new Playback(world);
    else playback.apply(entry);
    if ("hash" in entry && entry.hash !== hashWorld(world, HASHED_PER_KIND)) differsAt ??= world.tick;
    yield;
  }
  if (differsAt !== undefined)
    onWarning(
      `By tick ${differsAt} the room went another way than before its crash. The game's code has changed, or keeps state of its own.`,
    );
  return describeWorld(world);
}

function oldRules({ game }: SavedWorld, code: Rules["code"]): Rules {
  try {
    return compileRules(game, code);
  } catch (error) {
    const [problem] = (error as Error).message.split("\n");
    const remedy = "Run the release that it had once more, and stop that with SIGTERM.";
    throw new Error(`Its process crashed, and its machines do not run with the game's new code. ${problem} ${remedy}`, {
      cause: error,
    });
  }
}
