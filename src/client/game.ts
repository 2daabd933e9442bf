import type { Room } from "@colyseus/sdk";
import type { Value } from "../fsm/index.js";
import type { GameState } from "../protocol/index.js";
import type { EntityState } from "../world/index.js";
import { MOMENTS_PER_TICK, type TileMap } from "../world/internal.js";
import { checkCommand, sendCommand } from "./connection/commands.js";
import { type Controls, toFrame } from "./input/controls.js";
import type { Command, GameInfo, KindLook } from "./connection/game-info.js";
import { OwnPlayer } from "./prediction/own-player.js";
import type { StateEntry, Predictor } from "./prediction/predictor.js";
import { type MatchView, type PlayerView, Roster, type Transition } from "./scene/roster.js";
import { type Scene, spriteAt } from "./scene/scene.js";
import { fetchSetup, type Setup, type SharedCode } from "./connection/setup.js";
import { Shots } from "./scene/shots.js";
import { LEFT, type Status, type StatusListener, type StatusSignal } from "./connection/status.js";
import { PlaybackClock } from "./scene/timeline.js";

/** What keeps a Game connected. It also tells the Game of each patch. */
export interface Connection {
  readonly status: StatusSignal;
  readonly code: SharedCode | undefined;
  leave(): Promise<void>;
}

/** A room of a Tickstate game, as its client sees it. `connect` and `attach` make one. */
export class Game {
  /** The server's tick, as of the last patch. */
  tick = 0;
  /** How often the server has contradicted a prediction. */
  corrections = 0;
  private readonly roster: Roster;
  private current!: Room;
  private setup!: Setup;
  private own!: OwnPlayer;
  private clock!: PlaybackClock;
  private shots!: Shots;
  private readonly transitionListeners = new Set<(transition: Transition) => void>();
  private readonly effectListeners = new Set<(entry: StateEntry) => void>();
  private aim = 0;
  private fetching = false;

  /** @internal */
  constructor(
    room: Room,
    setup: Setup,
    private readonly connection: Connection,
  ) {
    this.roster = new Roster(room.sessionId);
    this.useRoom(room, setup);
  }

  /** @internal Starts afresh all that counts frames or ticks, since a restored room's tick may have gone back. */
  useRoom(room: Room, setup: Setup): void {
    const { info } = setup;
    const announce = (entry: StateEntry) => this.effectListeners.forEach((listener) => listener(entry));
    this.current = room;
    this.setup = setup;
    this.own = new OwnPlayer(room, this.roster, info, announce);
    this.clock = new PlaybackClock(info.tickRate, info.patchEvery);
    this.shots = new Shots(info);
  }

  /** The SDK's room. After `connect`, it is a new one each time that the status returns to "playing". */
  get room(): Room {
    return this.current;
  }

  get status(): Status {
    return this.connection.status.value;
  }

  /** Hears each change of `status`. Returns the call that stops it. */
  onStatus(listener: StatusListener): () => void {
    return this.connection.status.listen(listener);
  }

  /** Ends the game at once, in any status. Resolves when its socket is closed. */
  leave(): Promise<void> {
    if (this.status === "ended") return Promise.resolve();
    this.connection.status.set("ended", LEFT);
    return this.connection.leave();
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
    return this.own.confirmed;
  }

  /** The own player with every sent frame applied. Without prediction, the same as `me`. */
  get predicted(): EntityState {
    return this.own.predicted;
  }

  /** Why there is no prediction; undefined when there is. */
  get unpredictable(): string | undefined {
    return this.own.unpredictable;
  }

  /** @internal The buttons of the hold that the server last cancelled, because frames came too late. A new list each time. */
  get interrupted(): readonly string[] | undefined {
    return this.own.interrupted;
  }

  /** @internal */
  get predictor(): Predictor | undefined {
    return this.own.predictor;
  }

  /**
   * Sends a command, and resolves to whether a transition took it. A wrong name or field throws at once. It rejects
   * if the connection is lost before the answer, or past the rate limit.
   */
  fire(name: string, fields: Record<string, Value> = {}): Promise<boolean> {
    checkCommand(this.commands, name, fields);
    if (this.status === "ended" || !this.room.connection.isOpen)
      return Promise.reject(new Error("The command was not sent, because the connection is not open."));
    return sendCommand(this.room, name, fields);
  }

  /** Sends one input frame, if connected. What is left out is 0 or false, but `aim` keeps its last value. */
  send(controls: Controls = {}): void {
    const frame = toFrame(controls, this.info, this.aim);
    if (this.info.world === "none" || this.status === "ended") return;
    this.aim = frame.aim ?? 0;
    if (this.info.rewind) frame.moment = Math.round(this.clock.peek(performance.now(), this.paused) * MOMENTS_PER_TICK);
    this.own.send(frame);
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

  /** What to draw at `now`, at any frame rate: the own player predicted, and all else interpolated. In a pause, all as confirmed. */
  scene(now = performance.now()): Scene {
    const tick = this.clock.tickAt(now, this.paused);
    const entities = [...this.roster.known.values()].map((known) => {
      const sprite = spriteAt(known, tick, this.info);
      // In a pause every client shows the same tick, so the frames that are still queued are left out.
      if (known.entity !== this.me || this.paused) return sprite;
      if (this.info.aim) sprite.aim = this.aim;
      return { ...sprite, ...this.own.spriteAt(now) };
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

  /** @internal */
  onPatch(): void {
    const { state, own } = this;
    const now = performance.now();
    this.tick = state.tick;
    this.clock.onPatch(state.tick, now);
    const transitions = this.roster.update(state);
    if (this.me && !own.predictor && !own.unpredictable) own.startPredicting(this.setup);
    this.shots.onPatch(state, this.me?.ref, own.acknowledged);
    const isOutdated = state.revision !== this.info.revision;
    if (isOutdated) void this.refetch();
    if (own.reconcile(isOutdated, now)) this.corrections++;
    own.announce(transitions.filter(({ entity }) => entity === this.me));
    for (const transition of transitions) this.transitionListeners.forEach((listener) => listener(transition));
  }

  /** The server has reloaded its machines. */
  private async refetch(): Promise<void> {
    if (this.fetching) return;
    this.fetching = true;
    // If the connection drops meanwhile, the next patch asks again.
    const { room } = this;
    const setup = await fetchSetup(room, this.connection.code).catch(() => undefined);
    this.fetching = false;
    if (!setup || room !== this.room) return;
    this.setup = setup;
    this.own.startPredicting(setup);
  }
}
