import { Random } from "../random.js";
import type { Subject } from "../subject.js";
import { Bots } from "./bots.js";
import { Improviser } from "./improviser.js";
import { type Look, look } from "./look.js";
import { type Event, type Move, Play } from "./play.js";
import { takeSnapshot } from "./snapshot.js";

/** With no command, this many ticks pass between two looks. */
const TICKS_BETWEEN_LOOKS = 12;
/** How long one improviser plays. */
const TICKS_OF_A_HABIT = 400;

/** A stretch of play to be made up. Its result depends on nothing else, so any thread may do it. */
export interface Job {
  /** Without one, it starts from a new world. */
  snapshot?: Uint8Array;
  /** From there to the world that it is to go on from. */
  lead: Move[];
  seed: number;
  ticks: number;
  escape?: number;
  /** Whether it checks that a restored world goes on the same. */
  restores: boolean;
  usesBot: boolean;
}

export interface Rollout {
  /** The world after the lead, if there was one. */
  snapshot?: Uint8Array;
  moves: Move[];
  /** Each with how many of the moves came before it. */
  looks: (Look & { moves: number })[];
  events: Event[];
  reached: number[];
  steps: number;
  stepMs: number;
  workMs: number;
  botProblem?: string;
}

export async function rollOut(subject: Subject, job: Job): Promise<Rollout> {
  const start = performance.now();
  const play = new Play(subject, job);
  const { world } = play;
  for (const move of job.lead) play.apply({ ...move, restores: false });
  const snapshot = job.lead.length > 0 ? takeSnapshot(world) : undefined;
  // What happened on the way here is known, and is no way on from here.
  if (snapshot) play.events.clear();
  play.taken.clear();

  const random = new Random(job.seed);
  const bots = job.usesBot ? new Bots(play, random) : undefined;
  const [moves, looks]: [Move[], Rollout["looks"]] = [[], []];
  const end = world.tick + job.ticks;
  // A world that has only just been restored has nothing that a save could lose.
  let restoreAt = job.restores ? world.tick + job.ticks / 2 : Infinity;
  let improviser = new Improviser(play, random);
  let [habitSince, lookedAt] = [world.tick, world.tick];
  while (world.tick < end && !play.isOver) {
    if (world.tick - habitSince >= TICKS_OF_A_HABIT)
      [improviser, habitSince] = [new Improviser(play, random), world.tick];
    const move = bots && !bots.problem ? await bots.move() : improviser.move();
    if (bots && !bots.problem) move.commands.unshift(...improviser.answers());
    if (world.tick >= restoreAt) [move.restores, restoreAt] = [true, Infinity];
    moves.push(play.apply(move));
    if (play.isOver || (move.commands.length === 0 && world.tick - lookedAt < TICKS_BETWEEN_LOOKS)) continue;
    lookedAt = world.tick;
    looks.push({ ...look(play), moves: moves.length });
  }
  const { events, reached, steps, stepMs } = play;
  return {
    snapshot,
    moves,
    looks,
    events: [...events.values()],
    reached: [...reached],
    steps: Math.max(1, steps),
    stepMs,
    workMs: performance.now() - start,
    botProblem: bots?.problem,
  };
}
