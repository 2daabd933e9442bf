import { trace } from "../../inspect/index.js";
import type { Marks, TracedTransition } from "../../protocol/internal.js";
import type { Entity } from "../../world/internal.js";
import { refsOf } from "../inspection/refs.js";
import type { Playhead } from "./playhead.js";
import { inSlices } from "../room/slices.js";
import type { SeekableRecording } from "./seekable-recording.js";

const MAX_TRANSITIONS = 200_000;
/** The timeline is cut into this many parts, and only the first transition in each gets a mark. */
const MAX_MARKS = 600;

/** One entity's transitions over a whole recording. They are found by a run of its own, a little at a time. */
export class History {
  /** Each has the tick in which it is first seen. */
  readonly transitions: TracedTransition[] = [];
  readonly found: Promise<void>;
  problem: string | undefined;
  private through: number;
  private isDone = false;

  constructor(
    private readonly recording: SeekableRecording,
    /** Undefined while the entity is not in that world. */
    private readonly findIn: (head: Playhead) => Entity | undefined,
  ) {
    this.through = recording.first;
    this.found = this.find()
      .catch((error: Error) => void (this.problem = error.message))
      .finally(() => this.stop());
  }

  stop(): void {
    this.isDone = true;
  }

  /** How many of the transitions have happened by the end of a tick. */
  countAt(tick: number): number {
    return this.transitions.findLastIndex((transition) => transition.tick <= tick) + 1;
  }

  marksAround(tick: number): Marks {
    const { transitions, recording } = this;
    const length = Math.max(1, recording.last - recording.first);
    const ticks: number[] = [];
    for (const { tick } of transitions) if (!(tick - ticks.at(-1)! < length / MAX_MARKS)) ticks.push(tick);
    return {
      ticks,
      count: transitions.length,
      previous: transitions[this.countAt(tick - 1) - 1]?.tick,
      next: transitions[this.countAt(tick)]?.tick,
      progress: this.isDone ? undefined : (this.through - recording.first) / length,
    };
  }

  private async find(): Promise<void> {
    const run = this.run(this.recording.seek(this.recording.first));
    await inSlices(this.whileIndexed(run));
    await this.recording.indexed;
    await inSlices(this.whileIndexed(run));
  }

  private *whileIndexed(run: Generator<void>): Generator<void> {
    while (!this.isDone && this.through < this.recording.last && !run.next().done) yield;
  }

  private *run(head: Playhead): Generator<void> {
    const subject = { tick: () => this.through + 1, refs: refsOf(() => head.world) };
    let entity: Entity | undefined;
    while (entity?.exists !== false) {
      if (!entity) {
        entity = this.findIn(head);
        if (entity) trace(subject, entity.population, entity.id, (traced) => this.transitions.push(traced));
      }
      if (!head.next()) break;
      this.through = head.world.tick;
      if (this.transitions.length >= MAX_TRANSITIONS)
        throw new Error(`Only the first ${MAX_TRANSITIONS.toLocaleString("en-US")} transitions are marked.`);
      yield;
    }
    this.stop();
  }
}
