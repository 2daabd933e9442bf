import { type Event, keyOf, type Move, movesUntil } from "../play/play.js";
import type { Rollout } from "../play/rollout.js";
import { Random } from "../random.js";
import type { Subject } from "../subject.js";
import { Archive, type Lead } from "./archive.js";
import { type Cell, movesTo, type Snapshots } from "./cells.js";
import type { Workers } from "./workers.js";

/**
 * How many jobs are under way at once. Each is chosen when the one this far before it has been taken in, so the search is
 * the same on any number of threads.
 */
export const MAX_UNDER_WAY = 32;
const ROLLOUT_TICKS = 300;
/** How long one game of random play lasts. */
const UNGUIDED_TICKS = 6000;
const MAX_ENDS = 256;

/** What the searches of one run share. */
export interface Effort {
  subject: Subject;
  workers: Workers;
  snapshots: Snapshots;
  /** If false, every rollout starts from the root. */
  isGuided: boolean;
  steps: number;
  /** The time spent in the world's `step`, and in all of the search's work, summed over the threads. */
  stepMs: number;
  workMs: number;
  /** The numbers of the states and transitions that have been reached. */
  reached: Set<number>;
  botProblem?: string;
  /** Is called after each rollout. */
  onRollout(): void;
}

/** Plays on from one world, again and again from whatever was new. */
export class Search {
  readonly archive: Archive;
  /** The first of each, with the moves from a new world to it. */
  readonly events = new Map<string, Event & { moves: Move[] }>();
  /** For each goal, the world that came nearest. */
  readonly nearest: Cell[] = [];
  /** The last worlds of some rollouts. What gets stuck is still stuck there. */
  readonly ends: Cell[] = [];
  steps = 0;
  private readonly random: Random;
  private rollouts = 0;

  constructor(
    private readonly effort: Effort,
    private readonly root: Cell,
    seed: number,
    private readonly escape?: number,
  ) {
    this.random = new Random(seed);
    this.archive = new Archive(root, this.random);
  }

  /** It may be run again, and then goes on. */
  async run(isDone: () => boolean): Promise<void> {
    const underWay: { cell: Cell; lead?: Lead; result(): Promise<Rollout> }[] = [];
    while (!isDone()) {
      // At first there is little to choose from, and a short search may need no more.
      while (underWay.length < Math.min(MAX_UNDER_WAY, 2 + this.rollouts / 4)) underWay.push(this.start());
      const { cell, lead, result } = underWay.shift()!;
      this.take(await result(), cell, lead);
      this.effort.onRollout();
    }
    this.effort.workers.cancel();
  }

  private start() {
    const { random, effort, escape } = this;
    const { cell, lead } = effort.isGuided ? this.choose() : { cell: this.root, lead: undefined };
    const usesBot = effort.subject.bot !== undefined && !effort.botProblem && random.chance(0.05);
    const result = effort.workers.start({
      ...effort.snapshots.wayTo(cell),
      seed: random.word(),
      // A few are long, to outlast a timer.
      ticks: effort.isGuided ? ROLLOUT_TICKS * (random.chance(0.03) ? 8 : 1) : UNGUIDED_TICKS,
      escape,
      restores: escape === undefined && random.chance(0.05),
      usesBot,
    });
    return { cell, lead, result };
  }

  private choose(): { cell: Cell; lead?: Lead } {
    const unreached = this.nearest.filter(({ look }, goal) => look.distances[goal] > 0);
    return unreached.length > 0 && this.random.chance(0.05)
      ? { cell: this.random.pick(unreached) }
      : this.archive.choose();
  }

  private take(rollout: Rollout, parent: Cell, lead: Lead | undefined): void {
    const start = performance.now();
    const { effort, nearest, ends } = this;
    const { moves, snapshot } = rollout;
    if (snapshot) effort.snapshots.keep(parent, snapshot);
    for (const number of rollout.reached) effort.reached.add(number);
    for (const event of rollout.events) {
      if (!this.events.has(keyOf(event)))
        this.events.set(keyOf(event), { ...event, moves: movesUntil([...movesTo(parent), ...moves], event.tick + 1) });
    }

    const cells = rollout.looks.map((look): Cell => ({ parent, moves, count: look.moves, look }));
    this.archive.add(cells, lead);
    for (const cell of cells) {
      cell.look.distances.forEach((distance, goal) => {
        if (!(nearest[goal]?.look.distances[goal] <= distance)) nearest[goal] = cell;
      });
    }
    if (cells.length > 0) ends[this.rollouts % MAX_ENDS] = cells.at(-1)!;

    this.rollouts++;
    this.steps += rollout.steps;
    effort.steps += rollout.steps;
    effort.stepMs += rollout.stepMs;
    effort.workMs += rollout.workMs + performance.now() - start;
    effort.botProblem ??= rollout.botProblem;
  }
}
