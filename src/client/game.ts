import type { Room } from "@colyseus/sdk";
import type { Value } from "../fsm/index.js";
import type { GameState, TypedRules } from "../protocol/index.js";
import type { Frame } from "../world/index.js";
import { MOMENTS_PER_TICK, type TileMap } from "../world/internal.js";
import { type Answer, checkCommand, sendCommand } from "./connection/commands.js";
import { type Controls, toFrame } from "./input/controls.js";
import type { Command, GameInfo, KindLook } from "./connection/game-info.js";
import { OwnPlayer } from "./prediction/own-player.js";
import type { StateEntry, Predictor } from "./prediction/predictor.js";
import { Roster, type Transition } from "./scene/roster.js";
import { spriteAt } from "./scene/scene.js";
import { fetchSetup, type Setup, type SharedCode } from "./connection/setup.js";
import { plainTables, type Tables } from "./connection/tables.js";
import { OwnShots } from "./shots/own-shots.js";
import { shotsAt } from "./shots/shot-sprites.js";
import { LEFT, type Status, type StatusListener, type StatusSignal } from "./connection/status.js";
import type { Viewpoint } from "./connection/viewpoint.js";
import { PlaybackClock } from "./scene/playback-clock.js";
import type { AnyRules, TypesOf } from "./types.js";

/** Keeps a Game connected, and calls its `onPatch` for each patch. */
export interface Connection {
  readonly status: StatusSignal;
  readonly code: SharedCode | undefined;
  readonly resumeToken: string;
  readonly login: { guestKey?: string };
  /** Only a spectator has one. */
  readonly viewpoint?: Viewpoint;
  leave(): Promise<void>;
}

/**
 * A room of a Tickstate game, as its client sees it. `connect` and `attach` make one. With the type of the game's
 * `Rules`, its members have that game's names. Without, they take any.
 */
export class Game<Rules extends TypedRules = AnyRules> {
  /** The server's tick, as of the last patch. */
  tick = 0;
  /** How often the server has contradicted a prediction. */
  corrections = 0;
  private roster!: Roster;
  private current!: Room;
  private setup!: Setup;
  private own!: OwnPlayer;
  private clock!: PlaybackClock;
  private ownShots!: OwnShots;
  private readonly transitionListeners = new Set<(transition: Transition) => void>();
  private readonly effectListeners = new Set<(entry: StateEntry) => void>();
  private lastFrame: Partial<Frame> = {};
  private fetching = false;
  private lastTables: { info: GameInfo; tables: Tables } | undefined;

  /** @internal */
  constructor(
    room: Room,
    setup: Setup,
    private readonly connection: Connection,
  ) {
    this.useRoom(room, setup);
  }

  /** @internal Resets everything that counts frames or ticks, since a restored room's tick may have gone back. */
  useRoom(room: Room, setup: Setup): void {
    const { info } = setup;
    const announce = (entry: StateEntry) => this.effectListeners.forEach((listener) => listener(entry));
    if (room.sessionId !== this.current?.sessionId) this.roster = new Roster(room.sessionId);
    this.current = room;
    this.setup = setup;
    this.own = new OwnPlayer(room, this.roster, info, announce);
    this.clock = new PlaybackClock(info.tickRate, info.patchEvery);
    const ownShots = (this.ownShots = new OwnShots(info, this.roster));
    room.onDrop(() => ownShots.clear());
  }

  /** The SDK's room. After `connect`, it is a new one each time that the status returns to "playing". */
  get room(): Room {
    return this.current;
  }

  /**
   * Gives this seat to a later `connect(url, game, { resume })`, as after a page is reloaded. It stays the same until
   * the player travels. Whoever has it can play as this player, so keep it secret.
   */
  get resumeToken(): string {
    return this.connection.resumeToken;
  }

  /**
   * Gives this character to a later `connect(url, game, { guestKey })`. Undefined for a player who has a token, or is no
   * character. Whoever has it owns the character, and the server cannot tell it again, so store it and keep it secret.
   */
  get guestKey(): string | undefined {
    return this.connection.login.guestKey;
  }

  /** The name of the map that the player is on. While it travels, that of the one it has left. */
  get mapName(): TypesOf<Rules>["map"] {
    return this.info.mapName!;
  }

  /** Whether it only watches. Then `me` and `predicted` are undefined. */
  get isSpectator(): boolean {
    return this.connection.viewpoint !== undefined;
  }

  /** The id of the player whom a spectator follows, if it does. */
  get following(): string | undefined {
    const watched = this.connection.viewpoint?.watched;
    return watched && "follow" in watched ? watched.follow : undefined;
  }

  /** Has a spectator's view move with one of `players`. It stays where it is while that player hides, and once it has left. */
  follow(id: string): void {
    if (!this.players.has(id)) throw new TypeError(`The room has no player with the id ${JSON.stringify(id)}.`);
    this.viewpoint.set({ follow: id });
  }

  /** Centres a spectator's view on a point of the world. It may be called for every frame. */
  lookAt(x: number, y: number): void {
    if (!Number.isFinite(x) || !Number.isFinite(y)) throw new TypeError("lookAt() takes two finite numbers.");
    this.viewpoint.set({ x, y });
  }

  private get viewpoint(): Viewpoint {
    const { viewpoint } = this.connection;
    if (!viewpoint) throw new TypeError("Only a spectator can move its view. Connect with { roomId, spectate: true }.");
    return viewpoint;
  }

  /** Whether the game is playing, travelling, reconnecting or ended. */
  get status(): Status {
    return this.connection.status.value;
  }

  /** Calls `listener` with each change of `status`. Returns a function that removes it. */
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

  /** The map's tiles. The world is this map repeated `copies` times to the right. */
  get map(): TileMap & {
    /** How many times the map is repeated. */
    copies: number;
  } {
    return { ...this.info.map, copies: this.info.copies };
  }

  /** The game's kinds of players and NPCs, with their sizes and looks. */
  get kinds(): KindLook[] {
    return this.info.kinds.map(({ name, role, width, height, look }) => ({ name, role, width, height, look }));
  }

  /** The game's public tables, as in `tables.items.sword.price`. An empty cell is left out. A reload makes a new object. */
  get tables(): TypesOf<Rules>["tables"] {
    const { info } = this;
    if (this.lastTables?.info !== info) this.lastTables = { info, tables: plainTables(info.tables) };
    return this.lastTables.tables;
  }

  /** The commands that the own player's class can fire. */
  get commands(): readonly Command[] {
    if (this.isSpectator) return [];
    return this.info.kinds.find(({ name }) => name === this.me.kind)!.commands ?? [];
  }

  /** Every player in the room, in view or not, by id. */
  get players(): ReadonlyMap<string, TypesOf<Rules>["player"]> {
    return this.roster.players;
  }

  /** The match's states and synced params, or undefined in a game with no match. */
  get match(): TypesOf<Rules>["match"] {
    return this.roster.match;
  }

  /** The server's ticks per second. */
  get tickRate(): number {
    return this.info.tickRate;
  }

  /** Whether an admin has paused the room. Frames sent meanwhile would only queue up. */
  get paused(): boolean {
    return this.state.paused;
  }

  /** All players and NPCs in view, as the server confirmed them. The objects are updated in place. */
  get entities(): ReadonlyMap<string, TypesOf<Rules>["entity"]> {
    return this.roster.entities;
  }

  /** The own player, as the server confirmed it. */
  get me(): TypesOf<Rules>["me"] {
    return this.own.confirmed;
  }

  /** The own player with every sent frame applied. Without prediction, the same as `me`. */
  get predicted(): TypesOf<Rules>["me"] {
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
   * if the connection is lost before the answer, past the rate limit, or if the server refuses its text, lists or maps.
   */
  fire<Name extends keyof TypesOf<Rules>["commands"] & string>(
    name: Name,
    fields?: TypesOf<Rules>["commands"][Name],
  ): Promise<boolean>;
  /** The same, but it resolves to the whole answer, which also says whether the command was kept. */
  fire<Name extends keyof TypesOf<Rules>["commands"] & string>(
    name: Name,
    fields: TypesOf<Rules>["commands"][Name],
    options: { details: true },
  ): Promise<Answer>;
  fire(name: string, fields: unknown = {}, options?: { details: true }): Promise<boolean | Answer> {
    if (this.isSpectator) throw new TypeError("A spectator cannot send commands.");
    checkCommand(this.commands, name, fields);
    if (this.status === "travelling")
      return Promise.reject(new Error("The command was not sent, because the player is on its way to another map."));
    if (this.status === "ended" || !this.room.connection.isOpen)
      return Promise.reject(new Error("The command was not sent, because the connection is not open."));
    return sendCommand(this.room, name, fields as Record<string, Value>).then((answer) =>
      options?.details ? answer : answer.taken,
    );
  }

  /** Sends one input frame, if connected. What is left out is 0 or false, but the aim and the pointer stay. */
  send(controls: TypesOf<Rules>["controls"] = {}): void {
    if (this.isSpectator) throw new TypeError("A spectator cannot send input.");
    const frame = toFrame(controls as Controls, this.info, this.lastFrame);
    if (this.info.world === "none" || this.status === "ended") return;
    this.lastFrame = frame;
    const moment = Math.round(this.clock.peek(performance.now(), this.paused) * MOMENTS_PER_TICK);
    if (this.info.rewind) frame.moment = moment;
    const predicted = this.own.send(frame, moment / MOMENTS_PER_TICK);
    if (predicted) this.ownShots.onFrame(predicted);
  }

  /**
   * Calls `listener` for each leaf state that an entity in view enters, once and in order, as the server confirms it.
   * Returns a function that removes it.
   */
  onTransition(listener: (transition: TypesOf<Rules>["transition"]) => void): () => void {
    this.transitionListeners.add(listener);
    return () => this.transitionListeners.delete(listener);
  }

  /**
   * Calls `listener` once for each leaf state that the own player enters, as soon as it is predicted or confirmed. Use
   * it for sounds and effects. Returns a function that removes it.
   */
  onEffect(listener: (entry: TypesOf<Rules>["effect"]) => void): () => void {
    this.effectListeners.add(listener);
    return () => this.effectListeners.delete(listener);
  }

  /**
   * What to draw at `now`, a time from `performance.now()`. The own player and its shots are predicted, and
   * everything else is interpolated. In a pause, everything is as the server confirmed it.
   */
  scene(now = performance.now()): TypesOf<Rules>["scene"] {
    const tick = this.clock.tickAt(now, this.paused);
    const entities = [...this.roster.known.values()].map((known) => {
      const sprite = spriteAt(known, tick, this.info);
      // In a pause every client shows the same tick, so the frames that are still queued are left out.
      if (known.entity !== this.me || this.paused) return sprite;
      if (this.info.aim) sprite.aim = this.lastFrame.aim ?? 0;
      return { ...sprite, ...this.own.spriteAt(now) };
    });
    const ownShots = this.paused ? [] : this.ownShots.at(tick, entities);
    return { entities, shots: shotsAt(this.state, tick, this.info).concat(ownShots) };
  }

  /** @internal */
  get isReady(): boolean {
    return this.isSpectator || (this.me !== undefined && (this.predictor?.ready ?? true));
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
    const isOutdated = state.revision !== this.info.revision;
    if (isOutdated) void this.refetch();
    if (own.reconcile(isOutdated, now)) this.corrections++;
    this.ownShots.onPatch(state, own, this.clock.peek(now, this.paused));
    own.announce(transitions.filter(({ entity }) => entity === this.me));
    for (const transition of transitions) this.transitionListeners.forEach((listener) => listener(transition));
  }

  /** Fetches the game again, after the server has reloaded its machines. */
  private async refetch(): Promise<void> {
    if (this.fetching) return;
    this.fetching = true;
    // If the connection drops meanwhile, the next patch asks again.
    const { room } = this;
    const setup = await fetchSetup(room, this.connection.code).catch(() => undefined);
    this.fetching = false;
    if (!setup || room !== this.room) return;
    this.setup = setup;
    if (!this.isSpectator) this.own.startPredicting(setup);
  }
}
