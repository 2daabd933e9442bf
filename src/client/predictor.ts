import type { StateChange } from "../protocol/index.js";
import { type Frame, Player } from "../world/player.js";
import { defineWorldMachine, type GameInfo, type Kind } from "../world/rules.js";
import { Terrain } from "../world/side/terrain.js";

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
  readonly player: Player;
  private pending: Sent[] = [];
  private confirmed: Outcome | undefined;
  private entries: Entry[] = [];

  constructor(info: GameInfo) {
    const kinds = info.kinds as Kind[];
    const habitat = { data: { ...info, kinds }, terrain: new Terrain(info.map, info.copies), spawns: info.spawns };
    this.player = new Player(habitat, defineWorldMachine(kinds[0].definition), 0, info.buttons);
    const { population } = this.player;
    // The server reports a fault; here it only has to freeze the same way.
    population.onFault(() => {});
    this.player.add(
      info.spawns.findIndex(({ kind }) => kind === kinds[0].name),
      0,
      1,
    );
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
    this.player.apply(frame);
    this.pending.push({ seq, frame, entries: this.entries, ...this.outcome() });
  }

  /** Takes the server's state as of frame `ack`. Returns whether that contradicts what was shown. */
  reconcile(words: Int32Array, ack: number, unacknowledged: { seq: number; frame: Frame }[]): boolean {
    const acknowledged = this.pending.findLast(({ seq }) => seq <= ack);
    const expected = acknowledged ?? this.confirmed;
    this.pending = this.pending.filter(({ seq }) => seq > ack);
    const complete = this.pending.length === unacknowledged.length;
    if (expected && complete && expected.words.every((word, i) => word === words[i])) {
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

  read(): { x: number; y: number; facing: number; hp: number; states: string[] } {
    const { x, y, facing } = this.player.body(0);
    return { x, y, facing, hp: this.player.hpOf(0) ?? 0, states: this.player.population.states(0) };
  }

  /** For an active state that times several outcomes, such as a charge: how far it is, and each threshold. */
  meter(): { seconds: number; marks: { seconds: number; to: string }[] } | undefined {
    const { population } = this.player;
    const { store } = population;
    const secondsAt = (operand: number) => (operand >= 0 ? store.values[operand] : store.shared[~operand]);
    for (const { name, transitions } of store.leaves(0)) {
      const marks = transitions.flatMap(({ timer, target }) =>
        timer && target ? [{ seconds: secondsAt(timer.least), to: target.name }] : [],
      );
      if (new Set(marks.map(({ seconds }) => seconds)).size < 2) continue;
      return { seconds: population.timeIn(0, name), marks: marks.sort((a, b) => a.seconds - b.seconds) };
    }
    return undefined;
  }

  private outcome(): Outcome {
    return { words: this.player.save(), visible: JSON.stringify(this.read()) };
  }
}
