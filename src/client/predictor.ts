import type { Population } from "../fsm/index.js";
import type { StateChange } from "../protocol/index.js";
import type { Frame } from "../world/index.js";
import { defineWorldMachine, type Kind, placeAt, Player, predictionContext } from "../world/internal.js";
import type { GameInfo } from "./handshake.js";

export type Entry = Omit<StateChange, "tick">;

interface Outcome {
  words: Int32Array;
  /** What a player could see of it. Clocks may be put right without anyone noticing. */
  visible: string;
}

interface Sent extends Outcome {
  seq: number;
  frame: Frame;
  entries: Entry[];
}

/** Runs the own player ahead of the server, and replays the unconfirmed frames whenever the server disagrees. */
export class Predictor {
  /** Whether the last frame put the player somewhere without moving it there. */
  teleported = false;
  private readonly player: Player;
  private pending: Sent[] = [];
  private confirmed: Outcome | undefined;
  private entries: Entry[] = [];

  constructor(info: GameInfo) {
    const { spawns, buttons } = info;
    const kind = info.kinds[0] as Kind;
    const context = predictionContext(info, () => (this.teleported = true));
    const machine = defineWorldMachine(kind.definition);
    this.player = new Player(context, { name: "", kind, kindIndex: 0, machine, seed: 0, buttons });
    const { population } = this.player.herd;
    // The server reports a fault; here it only has to freeze the same way.
    population.onFault(() => {});
    // Any start will do, since the first checkpoint replaces everything.
    const start = spawns.findIndex((spawn) => spawn.kind === kind.name);
    this.player.enter(0, placeAt(spawns[start], start, 0));
    population.onTransition(({ from, entered }) => {
      const leaves = entered.filter((name) => population.machine.model.statesByName.get(name)!.isLeaf);
      this.entries.push(...leaves.map((to) => ({ from, to })));
    });
  }

  /** Whether it has had a checkpoint to start from. */
  get ready(): boolean {
    return this.confirmed !== undefined;
  }

  /** The leaves entered by frames that the server has not confirmed. */
  entriesAfter(ack: number): Entry[] {
    return this.pending.flatMap(({ seq, entries }) => (seq > ack ? entries : []));
  }

  apply(seq: number, frame: Frame): void {
    this.entries = [];
    this.teleported = false;
    this.player.apply(frame);
    this.pending.push({ seq, frame, entries: this.entries, ...this.outcome() });
  }

  /** Takes the server's state as of frame `ack`. Returns whether that contradicts what was shown. */
  reconcile(words: Int32Array, ack: number, unacknowledged: { seq: number; frame: Frame }[]): boolean {
    const acknowledged = this.pending.findLast(({ seq }) => seq <= ack);
    const expected = acknowledged ?? this.confirmed;
    this.pending = this.pending.filter(({ seq }) => seq > ack);
    const complete = this.pending.length === unacknowledged.length;
    if (expected?.words.length === words.length && complete && expected.words.every((word, i) => word === words[i])) {
      this.confirmed = expected;
      return false;
    }

    // With no frame at stake, the server is only playing for a silent client.
    const wasPredicted = acknowledged !== undefined || this.pending.length > 0;
    this.player.load(words);
    this.confirmed = this.outcome();
    this.pending = [];
    for (const { seq, frame } of unacknowledged) this.apply(seq, frame);
    return wasPredicted && expected !== undefined && expected.visible !== this.confirmed.visible;
  }

  /** After a drop, the frames in flight are lost and their numbers start again. */
  reset(): void {
    this.pending = [];
    this.confirmed = undefined;
  }

  /** It holds the own player alone, under the id 0. */
  get population(): Population {
    return this.player.entity.population;
  }

  read(): { x: number; y: number; facing: number; hp: number; states: string[] } {
    const { x, y, facing, hp, states } = this.player.entity.state();
    return { x, y, facing, hp, states };
  }

  private outcome(): Outcome {
    return { words: this.player.save(), visible: JSON.stringify(this.read()) };
  }
}
