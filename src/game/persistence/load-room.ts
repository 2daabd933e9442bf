import { type Generation, log, type SavedSeat } from "../../server/internal.js";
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
  rulesForRoom,
  Simulation,
} from "../../world/internal.js";
import { Playback } from "../recording/journal.js";
import type { SavedSession } from "../room/session-options.js";
import { inSlices } from "../room/slices.js";
import { findMap, MAP_PART } from "./stored-map.js";
import { HASHED_PER_KIND } from "./world-log.js";

/** What a kept room has beside its world. Part of the kept-room format. */
export interface RoomMetadata {
  game: string;
  seats: SavedSeat[];
  revision: number;
  /** No schema object has had this id or a higher one. */
  nextRefId: number;
  /** How many recordings the room has started. */
  recordings: number;
  /** Of a private room. */
  instance?: string;
}

export interface SavedRoom extends SavedSession {
  seats: SavedSeat[];
  instance?: string;
}

/** Undefined if the snapshot is damaged. Throws, with the cause, if the game cannot go on from it. */
export async function loadRoom(generation: Generation, game: Rules, room: string): Promise<SavedRoom | undefined> {
  const saved = await readSnapshot(generation, game);
  if (!saved) return undefined;
  const rules = rulesForRoom(game, saved.game.mapName);
  const hasMore = generation.entries.some((entry) => !("snapshot" in entry));
  const world = hasMore ? await inSlices(replayLog(saved, generation.entries, rules, room)) : saved;
  // This throws if the world does not fit the game, which must be known before a room is made.
  carryOver(world, rules);
  const metadata = generation.metadata as RoomMetadata;
  return { ...metadata, world, auths: new Map(metadata.seats.map(({ id, auth }) => [id, auth])) };
}

async function readSnapshot({ snapshot, read }: Generation, rules: Rules): Promise<SavedWorld | undefined> {
  const saved = await inSlices(readSave(snapshot)).catch((error: unknown) => {
    if (!(error instanceof DamagedSave)) throw error;
  });
  if (!saved) return undefined;
  const hash: unknown = saved.game.map;
  // In format 1 a snapshot has the map itself.
  if (typeof hash !== "string") return saved;
  const map = await findMap(hash, rulesForRoom(rules, saved.game.mapName).data.map, () => read(MAP_PART));
  if (!map) throw new Error("Its stored map is damaged. It comes back once the game has that map again.");
  return { ...saved, game: { ...saved.game, map } };
}

/** The log is played with the machines and the rules that it was written under. No task is run: it has their results. */
function* replayLog(saved: SavedWorld, entries: object[], { code }: Rules, room: string): Generator<void, SavedWorld> {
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
    log.warn(
      { room },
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
