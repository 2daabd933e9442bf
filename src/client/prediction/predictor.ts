import type { Machine, Population, Value } from "../../fsm/index.js";
import { type Datum, toPlain } from "../../fsm/internal.js";
import type { StateChange } from "../../protocol/index.js";
import type { EntityState, Frame } from "../../world/index.js";
import { CHECKPOINT_VERSION, type Kind, Player, predictionContext, type ShotEffect } from "../../world/internal.js";
import { type GameInfo, outlineOf } from "../connection/game-info.js";
import { ConfirmedData, type DataSource } from "./confirmed-data.js";
import { definePredicted } from "./player-machine.js";
import type { Setup } from "../connection/setup.js";

export type StateEntry = Omit<StateChange, "tick">;

/** The own player as the server has it. */
export interface Checkpoint {
  words: Int32Array;
  source: DataSource;
}

export interface SentFrame {
  seq: number;
  frame: Frame;
  /** The tick at which the others were drawn as it was sent. */
  drawnTick: number;
  /** The shots that it fired, the last time that it was predicted. */
  shots: ShotEffect[];
}

interface Outcome {
  words: Int32Array;
  data: Datum[];
  /** The visible part of the state. A difference in hidden clocks does not count as a correction. */
  visible: string;
}

interface PendingFrame extends Outcome {
  seq: number;
  frame: Frame;
  entries: StateEntry[];
}

/** A predictor of the own player, or why there can be none. */
export function predictorFor({ info, code }: Setup, me: EntityState): Predictor | string {
  if (info.checkpointVersion !== CHECKPOINT_VERSION)
    return "The server runs another release of Tickstate. Update the client to match.";
  const kind = info.kinds.find(({ name }) => name === me.kind)!;
  if (!kind.definition) return kind.serverOnly!;
  const result = definePredicted(kind.definition, kind.code!, code, outlineOf(info));
  if ("machine" in result) return new Predictor(info, me, result.machine);
  return `The player's machine uses shared code (${result.lacks}). Pass it, as attach(room, { code }) or connect(url, game, { code }).`;
}

/** Runs the own player ahead of the server, and replays the unconfirmed frames whenever the server disagrees. */
export class Predictor {
  /** Whether the last frame teleported the player. */
  teleported = false;
  private readonly player: Player;
  private readonly confirmedData: ConfirmedData;
  /** Each list and map as it was last given out, since `details` is called for every frame that is drawn. */
  private readonly shown = new Map<string, { datum: Datum; value: Value }>();
  private pending: PendingFrame[] = [];
  private confirmed: Outcome | undefined;
  private entries: StateEntry[] = [];
  private shots: ShotEffect[] = [];
  private walls = "[]";
  /** Whether solid entities have changed since the pending frames were applied. */
  private isStale = false;

  constructor(
    private readonly info: GameInfo,
    me: EntityState,
    machine: Machine,
  ) {
    const context = predictionContext(info, () => (this.teleported = true));
    context.enqueue = (effect) => {
      if (effect.type === "shot") this.shots.push(effect);
    };
    const kindIndex = info.kinds.findIndex(({ name }) => name === me.kind);
    const kind: Kind = { ...info.kinds[kindIndex], definition: machine.definition, range: 0 };
    this.player = new Player(context, { name: me.id, kind, kindIndex, machine, seed: 0, buttons: info.buttons });
    this.confirmedData = new ConfirmedData(machine.model);
    const { population } = this.player.pool;
    // The server reports faults. Here the machine only has to freeze in the same way.
    population.onFault(() => {});
    population.onWarning(() => {});
    // Any start will do, since the first checkpoint replaces everything.
    this.player.enter(me.ref, { spawn: -1, x: 0, y: 0, facing: 1, waypoint: 0 }, me.name);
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
  entriesAfter(ack: number): StateEntry[] {
    return this.pending.flatMap(({ seq, entries }) => (seq > ack ? entries : []));
  }

  /** Also notes in `sent` the shots that it fires. */
  apply(sent: SentFrame): void {
    const { seq, frame } = sent;
    this.entries = [];
    this.teleported = false;
    this.shots = sent.shots = [];
    this.player.apply(frame);
    this.pending.push({ seq, frame, entries: this.entries, ...this.outcome() });
  }

  /** Takes the solid entities in view, and returns whether they have changed. */
  setWalls(solids: EntityState[]): boolean {
    const walls = JSON.stringify(solids.map(({ ref, x, y }) => [ref, x, y]));
    if (walls === this.walls) return false;
    this.walls = walls;
    this.isStale = true;
    const { blocks } = this.player.pool.context.space;
    blocks.clear();
    for (const { ref, kind, x, y } of solids)
      blocks.set(
        ref,
        this.info.kinds.find(({ name }) => name === kind)!,
        x,
        y,
      );
    return true;
  }

  /**
   * Takes the server's state as of frame `ack` or, with none, trusts what was predicted for that frame. Returns whether
   * it contradicts what was shown.
   */
  reconcile(checkpoint: Checkpoint | undefined, ack: number, unacknowledged: SentFrame[]): boolean {
    const acknowledged = this.pending.findLast(({ seq }) => seq <= ack);
    const expected = acknowledged ?? this.confirmed;
    const words = checkpoint?.words ?? expected!.words;
    const data = checkpoint ? this.confirmedData.read(checkpoint.source, expected?.data) : expected!.data;
    this.pending = this.pending.filter(({ seq }) => seq > ack);
    const complete = !this.isStale && this.pending.length === unacknowledged.length;
    const isRight =
      expected?.words.length === words.length &&
      expected.words.every((word, i) => word === words[i]) &&
      expected.data.every((datum, i) => datum === data[i]);
    if (complete && isRight) {
      this.confirmed = expected;
      return false;
    }

    // With no frame sent, nothing was predicted: the server is filling in frames for an idle client.
    const wasPredicted = acknowledged !== undefined || this.pending.length > 0;
    this.player.load(words, data);
    this.isStale = false;
    this.confirmed = this.outcome();
    this.pending = [];
    for (const sent of unacknowledged) this.apply(sent);
    return wasPredicted && expected !== undefined && expected.visible !== this.confirmed.visible;
  }

  /** After a drop, the frames in flight are lost and their numbers start again. */
  reset(): void {
    this.pending = [];
    this.confirmed = undefined;
  }

  /** A population of one: the own player, with the id 0. */
  get population(): Population {
    return this.player.entity.population;
  }

  get heading(): number {
    return this.player.entity.heading;
  }

  read(): { x: number; y: number; facing: number; hp: number; states: string[] } {
    const { x, y, facing, hp, population } = this.player.entity;
    return { x, y, facing, hp, states: population.states(0) };
  }

  /** The predicted team, and the predicted values of these params. */
  details(names: string[]): Pick<EntityState, "team" | "params"> {
    const { entity } = this.player;
    // Around a reload, the server may already sync a param that this machine lacks.
    const params = names.map((name) => [name, this.param(name)]).filter(([, value]) => value !== undefined);
    return { team: entity.team, params: Object.fromEntries(params) };
  }

  private param(name: string): Value | undefined {
    const { entity, pool } = this.player;
    const param = pool.population.machine.model.params.get(name);
    if (param?.type.kind !== "list" && param?.type.kind !== "map") return entity.param(name);
    const datum = pool.driver.datumOf(0, param);
    if (this.shown.get(name)?.datum !== datum) this.shown.set(name, { datum, value: toPlain(param.type, datum) });
    return this.shown.get(name)!.value;
  }

  private outcome(): Outcome {
    return { words: this.player.save(), data: this.player.saveData(), visible: JSON.stringify(this.read()) };
  }
}
