import type { Room } from "@colyseus/sdk";
import type { Value } from "../fsm/index.js";
import type { GameState, Input } from "../protocol/index.js";
import type { EntityState } from "../world/index.js";
import { MOMENTS_A_TICK, type TileMap } from "../world/internal.js";
import { checkCommand, sendCommand } from "./commands.js";
import { type Controls, toFrame } from "./controls.js";
import { Effects } from "./effects.js";
import type { Command, GameInfo, KindLook } from "./handshake.js";
import { type Entry, type Predictor, predictorFor } from "./predictor.js";
import { type MatchView, type PlayerView, Roster, type Transition } from "./roster.js";
import { fetchSetup, type Setup, type SharedCode } from "./setup.js";
import { type SentFrame, Shots, type ShotSprite } from "./shots.js";
import { Smoother } from "./smoother.js";
import { PlaybackClock } from "./timeline.js";

/** An entity at one instant of drawing. */
export interface Sprite extends Omit<EntityState, "states"> {
  maxHp: number;
  faulted: boolean;
  solid: boolean;
  /** Where a player aims, in a game with `aim`. In degrees, 0 to the right and 90 down. */
  aim?: number;
  /** The way it faces in `top`, in the same degrees. */
  heading?: number;
  states: { name: string; seconds: number }[];
}

export interface Scene {
  entities: Sprite[];
  shots: ShotSprite[];
}

/** Beyond this the server has long since played for the client, and replaying them all would only cost time. */
const MOST_UNACKNOWLEDGED = 256;

/** A room of a Tickstate game, as its client sees it. `attach` makes one. */
export class Game {
  /** The server's tick, as of the last patch. */
  tick = 0;
  /** How often the server has contradicted a prediction. */
  corrections = 0;
  /** Why there is no prediction; undefined when there is. */
  unpredictable: string | undefined;
  /** @internal */
  predictor: Predictor | undefined;
  private readonly roster: Roster;
  private readonly input;
  private readonly clock: PlaybackClock;
  private readonly smoother: Smoother;
  private readonly effects: Effects;
  private readonly shots: Shots;
  private readonly transitionListeners = new Set<(transition: Transition) => void>();
  private readonly effectListeners = new Set<(entry: Entry) => void>();
  private unacknowledged: SentFrame[] = [];
  private checkpoint = new Int32Array(0);
  private aim = 0;
  private patches = 0;
  private fetching = false;

  /** @internal */
  constructor(
    readonly room: Room,
    private setup: Setup,
    private readonly sharedCode?: SharedCode,
  ) {
    const { info } = setup;
    this.roster = new Roster(room.sessionId);
    this.input = room.input<Input>();
    this.clock = new PlaybackClock(info.tickRate, info.patchEvery);
    this.smoother = new Smoother(1000 / info.tickRate);
    this.shots = new Shots(info);
    const announce = (entry: Entry) => this.effectListeners.forEach((listener) => listener(entry));
    this.effects = new Effects(announce, info.tickRate / info.patchEvery / 2);
    room.onStateChange(() => this.onPatch());
    room.onDrop(() => {
      this.unacknowledged = [];
      this.predictor?.reset();
    });
  }

  /** @internal */
  get info(): GameInfo {
    return this.setup.info;
  }

  /** It repeats `copies` times to the right. */
  get map(): TileMap & { copies: number } {
    return { ...this.info.map, copies: this.info.copies };
  }

  get kinds(): KindLook[] {
    return this.info.kinds.map(({ name, role, width, height, look }) => ({ name, role, width, height, look }));
  }

  /** Those that the own player's class can fire. */
  get commands(): readonly Command[] {
    return this.info.kinds.find(({ name }) => name === this.me.kind)!.commands ?? [];
  }

  /** All in the room, in view or not, by id. */
  get players(): ReadonlyMap<string, PlayerView> {
    return this.roster.players;
  }

  /** Undefined in a game that has none. */
  get match(): MatchView | undefined {
    return this.roster.match;
  }

  get tickRate(): number {
    return this.info.tickRate;
  }

  /** Whether an admin has paused the room. Frames sent meanwhile would only queue up. */
  get paused(): boolean {
    return this.state.paused;
  }

  /** All players and NPCs in view, as the server confirmed them. The objects are updated in place. */
  get entities(): ReadonlyMap<string, EntityState> {
    return this.roster.entities;
  }

  get me(): EntityState {
    return this.roster.entities.get(this.room.sessionId)!;
  }

  /** The own player with every sent frame applied. Without prediction, the same as `me`. */
  get predicted(): EntityState {
    const { me, predictor } = this;
    return predictor?.ready ? { ...me, ...predictor.read(), ...predictor.details(Object.keys(me.params)) } : me;
  }

  /**
   * Sends a command, and resolves to whether a transition took it. A wrong name or field throws at once. It rejects
   * if the connection is lost before the answer, or past the rate limit.
   */
  fire(name: string, fields: Record<string, Value> = {}): Promise<boolean> {
    checkCommand(this.commands, name, fields);
    return sendCommand(this.room, name, fields);
  }

  /** Sends exactly one input frame. What is left out is 0 or false, but `aim` keeps its last value. */
  send(controls: Controls = {}): void {
    const frame = toFrame(controls, this.info, this.aim);
    if (this.info.world === "none") return;
    this.aim = frame.aim ?? 0;
    if (this.info.rewind) frame.moment = Math.round(this.clock.peek(performance.now(), this.paused) * MOMENTS_A_TICK);
    Object.assign(this.input.data, frame);
    const seq = this.input.send();
    if (!seq) return;
    const sent: SentFrame = { seq, frame };
    if (this.unacknowledged.push(sent) > MOST_UNACKNOWLEDGED) this.unacknowledged.shift();
    const { predictor } = this;
    if (!predictor?.ready) return;
    const before = predictor.read();
    predictor.apply(seq, frame);
    sent.shots = predictor.shots;
    this.smoother.onFrame(before, predictor.read(), performance.now());
    if (predictor.teleported) this.smoother.snap();
    this.effects.predict(predictor.entriesAfter(this.input.lastProcessed), this.patches);
  }

  /** Hears each leaf that an entity in view enters: confirmed, once and in order. Returns the call that stops it. */
  onTransition(listener: (transition: Transition) => void): () => void {
    this.transitionListeners.add(listener);
    return () => this.transitionListeners.delete(listener);
  }

  /** Hears each leaf that the own player enters, once, as early as it is known: for sounds and effects. */
  onEffect(listener: (entry: { from: string; to: string }) => void): () => void {
    this.effectListeners.add(listener);
    return () => this.effectListeners.delete(listener);
  }

  /** What to draw at `now`, at any frame rate: the own player predicted, and all else interpolated. */
  scene(now = performance.now()): Scene {
    const { info, tickRate, predictor } = this;
    const tick = this.clock.tickAt(now, this.paused);
    const entities = [...this.roster.known.values()].map(({ entity, wire, timeline }): Sprite => {
      const sample = timeline.at(tick);
      const common: Omit<Sprite, "states"> = {
        ...entity,
        maxHp: wire.maxHp,
        faulted: wire.faulted === true,
        solid: wire.solid === true,
      };
      if (info.aim && info.kinds[wire.kind]?.role === "player") common.aim = entity === this.me ? this.aim : sample.aim;
      if (info.world === "top") common.heading = sample.heading;
      if (entity === this.me && predictor?.ready) {
        const own = this.predicted;
        const states = own.states.map((name) => ({ name, seconds: predictor.population.timeIn(0, name) }));
        if (info.world === "top") common.heading = predictor.heading;
        return { ...common, ...own, ...this.smoother.place(own, now), states };
      }
      const { x, y, facing, states } = sample;
      return {
        ...common,
        x,
        y,
        facing,
        states: states.map(({ name, since }) => ({ name, seconds: Math.max(0, tick - since) / tickRate })),
      };
    });
    return { entities, shots: this.shots.at(this.state, tick) };
  }

  /** @internal */
  get isReady(): boolean {
    return this.me !== undefined && (this.predictor?.ready ?? true);
  }

  private get state(): GameState {
    return this.room.state as GameState;
  }

  /** It needs the own player's class, which comes with the first patch. */
  private startPredicting(): void {
    const result = predictorFor(this.setup, this.me);
    this.predictor = typeof result === "string" ? undefined : result;
    this.unpredictable = typeof result === "string" ? result : undefined;
    if (this.unpredictable && this.info.world !== "none")
      console.warn(`Tickstate: prediction is off. ${this.unpredictable}`);
  }

  private onPatch(): void {
    const { state } = this;
    const now = performance.now();
    this.tick = state.tick;
    this.patches++;
    this.clock.onPatch(state.tick, now);
    const transitions = this.roster.update(state);
    if (this.me && !this.predictor && !this.unpredictable) this.startPredicting();
    const acknowledged = this.unacknowledged.filter(({ seq }) => seq <= this.input.lastProcessed);
    this.shots.onPatch(state, this.me?.ref, acknowledged);
    this.reconcile(now);
    for (const { entity, from, to } of transitions) if (entity === this.me) this.effects.confirm({ from, to });
    if (this.predictor?.ready)
      this.effects.predict(this.predictor.entriesAfter(this.input.lastProcessed), this.patches);
    for (const transition of transitions) this.transitionListeners.forEach((listener) => listener(transition));
  }

  private reconcile(now: number): void {
    const { state, predictor } = this;
    const ack = this.input.lastProcessed;
    this.unacknowledged = this.unacknowledged.filter(({ seq }) => seq > ack);
    const words = Int32Array.from(state.checkpoints?.get(this.room.sessionId)?.words ?? []);
    // Not every patch has a checkpoint, and only one that came with this patch is as of its ack.
    const isNew =
      words.length > 0 &&
      (words.length !== this.checkpoint.length || words.some((word, i) => word !== this.checkpoint[i]));
    this.checkpoint = words;
    if (state.revision !== this.info.revision) {
      void this.refetch();
      return;
    }
    if (!predictor) return;
    const solids = [...this.roster.known.values()].filter(({ wire }) => wire.solid).map(({ entity }) => entity);
    const wallsMoved = predictor.setWalls(solids);
    if (!isNew && !(wallsMoved && predictor.ready)) return;
    const before = predictor.ready ? predictor.read() : undefined;
    const wasWrong = predictor.reconcile(isNew ? words : undefined, ack, this.unacknowledged);
    if (wasWrong) this.corrections++;
    if (before) this.smoother.onCorrection(before, predictor.read(), now);
    if (wasWrong && this.roster.known.get(this.room.sessionId)?.timeline.justTeleported) this.smoother.snap();
  }

  /** The server has reloaded its machines. Until the new ones are here, the old prediction runs on unchecked. */
  private async refetch(): Promise<void> {
    if (this.fetching) return;
    this.fetching = true;
    // If the connection drops meanwhile, the next patch asks again.
    const setup = await fetchSetup(this.room, this.sharedCode).catch(() => undefined);
    this.fetching = false;
    if (!setup) return;
    this.setup = setup;
    this.startPredicting();
  }
}
