import { createHash, getRandomValues, randomInt } from "node:crypto";
import type { GameInfo } from "../../client/internal.js";
import type { Fault } from "../../fsm/index.js";
import { quote } from "../../fsm/internal.js";
import { Inspector } from "../../inspect/index.js";
import { GameState } from "../../protocol/index.js";
import { InputPacer, type PacerOptions } from "../../sync/index.js";
import type { Destination, Frame, JoinOptions, Rules } from "../../world/index.js";
import {
  blankOptions,
  carryOver,
  rulesForRoom,
  teamNames,
  type WorldJob,
  Simulation,
  hasSameCode,
} from "../../world/internal.js";
import { type Answer, Answers } from "./answers.js";
import { applyCommand, type Command, NOT_RUNNING } from "./commands.js";
import { noteFault } from "./faults.js";
import { CLOSING_SECONDS, PendingTasks } from "./pending-tasks.js";
import { uniqueName } from "./names.js";
import { describeGame, differsBeyondMachines, isPredictable } from "../description/info.js";
import type { WorldObserver, Frames } from "../recording/journal.js";
import { Projection } from "../replication/projection.js";
import { Recorder } from "../recording/recorder.js";
import { GameSerializer } from "../replication/serializer.js";
import { sessionSubject } from "../inspection/session-subject.js";
import type { SessionOptions } from "./session-options.js";
import { inSlices } from "./slices.js";

const CANCEL: Frame = { moveX: 0, moveY: 0, buttons: 1 };

/** One running game: its world, input pacing, replication, inspector and recorder. It knows nothing of sockets. */
export class Session {
  readonly state = new GameState();
  readonly serializer: GameSerializer;
  readonly world: Simulation;
  readonly projection: Projection;
  readonly inspector: Inspector;
  readonly seed: number;
  readonly observers = new Set<WorldObserver>();
  /** The fault of each entity that froze lately. */
  readonly faults = new Map<string, string>();
  /** Settles once the NPCs are in. Until then ticks do nothing, and nobody may join. */
  readonly ready: Promise<void>;
  private readonly pacers = new Map<string, InputPacer<Frame>>();
  private readonly pacing: PacerOptions<Frame>;
  private readonly auths: Map<string, unknown>;
  private readonly pendingTasks = new PendingTasks();
  private readonly answers: Answers;
  private recorder: Recorder | undefined;
  running = false;
  /** How many NPCs had their machine or body stepped in the last call of `tick`. */
  awakeNpcs = 0;
  /** How many recordings the room has started, in this process and earlier ones. */
  recordings: number;
  /** Whether the game's map or settings have been edited since the room opened. */
  isOutdated: boolean;
  private closed = false;
  private movesCounted = 0;
  private described: { info: GameInfo; json: string } | undefined;
  private matchFault: Fault | undefined;

  constructor(
    given: Rules,
    private readonly options: SessionOptions,
  ) {
    const { saved } = options;
    const { state } = this;
    const connect = (id: string) => {
      const recipient = this.has(id) ? this.projection.connect(id) : this.projection.connectSpectator(id);
      return recipient && { recipient, inputs: options.queueOf(id) };
    };
    const rules = saved ? carryOver(saved.world, given) : given;
    const { data } = rules;
    this.serializer = new GameSerializer(state, connect, data.maxPlayers, saved?.nextRefId);
    this.isOutdated = !!saved && (saved.world.npcs !== options.npcs || differsBeyondMachines(data, given.data));
    const { seed = drawSeed(), npcs } = saved ? blankOptions(saved.world) : options;
    this.seed = seed;
    this.recordings = saved?.recordings ?? 0;
    this.pacing = { tickRate: data.tickRate, silence: CANCEL, holdsButton: ({ buttons }) => buttons !== 0 };
    this.auths = new Map(saved?.auths);
    const onFault = (entity: string, fault: Fault) => {
      noteFault(this.faults, entity, fault.message);
      if (entity === "match") this.matchFault = fault;
      options.onFault(entity, fault);
    };
    // A new revision has clients ask for the game again.
    const revision = saved ? saved.revision + 1 : 0;
    Object.assign(state, {
      tick: saved?.world.tick ?? 0,
      tickRate: data.tickRate,
      paused: false,
      revision,
    });
    state.buttons.push(...data.buttons);
    state.teams.push(...teamNames(data));
    this.world = new Simulation(rules, {
      seed,
      key: saved?.world.key ?? (options.seed === undefined ? drawKey() : undefined),
      npcs,
      onFault,
      onWarning: options.onWarning,
      onTaskError: (_entity, { message, error }) => options.onWarning?.(message, error),
      takeJob: (job) => this.pendingTasks.add(this.runJob(job)),
      unpopulated: true,
    });
    this.answers = new Answers(this.world, (command) => this.announce(command), options.keep);
    this.projection = new Projection(this.world, state, this.serializer, options.maxInView);
    this.inspector = new Inspector(sessionSubject(this, options));
    this.ready = this.populate();
  }

  get rules(): Rules {
    return this.world.rules;
  }

  private async populate(): Promise<void> {
    const { world, options } = this;
    await inSlices(this.untilClosed(world.populate(options.saved?.world)));
    for (const player of world.players.keys()) world.setConnected(player, false);
    const start = options.saved && options.record && !this.closed ? await inSlices(world.saveInSlices()) : undefined;
    options.saved = undefined;
    if (this.closed) return;
    this.projection.showMatch();
    for (const player of world.players.keys()) this.addPlayer(player, true);
    this.movesCounted = world.moves;
    this.startRecording(start);
    this.running = true;
  }

  private *untilClosed(work: Generator<void>): Generator<void> {
    while (!this.closed && !work.next().done) yield;
  }

  private startRecording(start: Uint8Array | undefined): void {
    const { record } = this.options;
    if (!record) return;
    this.recorder = new Recorder(record.nextFile(++this.recordings), this.world, start, record.onStop);
    this.observers.add(this.recorder);
  }

  private stopRecording(): void {
    if (!this.recorder) return;
    this.observers.delete(this.recorder);
    this.pendingTasks.add(this.recorder.close());
    this.recorder = undefined;
  }

  /** The tick: inputs, then the world's senses, machines, physics and combat. Returns how many transitions it took. */
  tick(lap?: (phase: string) => void): number {
    this.awakeNpcs = 0;
    if (!this.running || !this.inspector.takeTick()) return 0;
    const isStep = this.inspector.pause.isPaused;

    const frames: Frames = [];
    // With no bodies there are no frames, and players step with the room.
    for (const [player, pacer] of this.rules.data.world === "none" ? [] : this.pacers) {
      const queue = this.options.queueOf(player);
      const waiting = queue.size;
      const taken = isStep ? [pacer.takeOne(queue)] : pacer.take(queue);
      // The pacer has made up frames, or dropped some.
      if (taken.length !== waiting - queue.size) this.projection.resendCheckpoint(player);
      for (const frame of taken) frames.push([player, this.withoutUnused(frame)]);
    }
    const start = performance.now();
    this.world.step(frames, lap);
    for (const observer of this.observers) observer.tick(frames, performance.now() - start);
    for (const { sleep } of this.world.npcs.active.pools) this.awakeNpcs += sleep.stepped;

    const before = this.movesCounted;
    this.movesCounted = this.world.moves;
    return Math.max(0, this.movesCounted - before);
  }

  /** Writes the state for the next patch. `predicts` says whose client has asked for checkpoints. */
  beforePatch(predicts: (player: string) => boolean): void {
    this.state.paused = this.inspector.pause.isPaused;
    this.projection.update(
      (player) => predicts(player) && isPredictable(this.info.info, this.world.find(player)!.kind),
      predicts,
    );
  }

  command(command: Command): void {
    if (command.op === "spawn") this.options.claimNpcs?.(command.count);
    applyCommand(this.world, command);
    this.announce(command);
  }

  authOf(player: string): unknown {
    return this.auths.get(player);
  }

  has(player: string): boolean {
    return this.pacers.has(player);
  }

  /** Whether the room takes no newcomers. An outdated one would hide the edit from them. */
  get isLocked(): boolean {
    return this.isOutdated || this.world.resolver.isLocked;
  }

  get isPrivate(): boolean {
    return this.options.seatTerms?.isPrivate ?? false;
  }

  /** Why the room must close now, if it must. */
  get ending(): { isFault: boolean; reason: string } | undefined {
    const fault = this.matchFault;
    if (fault) {
      const cause = fault.error instanceof Error ? fault.error.message : String(fault.error);
      return { isFault: true, reason: `The match has a fault in state ${quote(fault.state)}: ${cause}` };
    }
    if (this.running && this.world.matchMachine?.pool.driver.isLive(0) === false)
      return { isFault: true, reason: "The match had a fault before the room was restored." };
    const isOver = this.world.resolver.isClosed && !this.isAnswering;
    return isOver ? { isFault: false, reason: "The match is over." } : undefined;
  }

  /** A client's command. */
  async fire(player: string, request: unknown): Promise<Answer> {
    // It would be in the last snapshot though its client is told that it failed, or would hold up the room's end.
    if (!this.running || this.world.resolver.isClosed) return { error: NOT_RUNNING };
    return this.answers.fire(player, request);
  }

  /** Whether an answer waits for the store. It would be lost if its client were disconnected now. */
  get isAnswering(): boolean {
    return this.answers.waiting > 0;
  }

  join(player: string, seating: JoinOptions = {}, auth?: unknown): void {
    const others = Array.from(this.world.players.values(), ({ entity }) => entity.title);
    const name = uniqueName(seating.name ?? `Player ${this.world.players.seats + 1}`, others);
    this.auths.set(player, auth);
    try {
      this.command({ op: "join", player, seed: this.nextPlayerSeed(), ...seating, name });
    } catch (error) {
      this.auths.delete(player);
      throw error;
    }
    this.addPlayer(player);
  }

  /** The player stays in the world, standing still, in case its client comes back. */
  drop(player: string): void {
    this.pacers.get(player)!.silence();
    this.projection.disconnect(player);
    this.inspector.close(player);
    this.setConnected(player, false);
  }

  /** Call when a player's client has come back, too. */
  setConnected(player: string, isConnected: boolean): void {
    if (this.running && this.world.players.get(player)?.pool.isConnected === !isConnected)
      this.command({ op: "connection", player, isConnected });
  }

  /** One that travels `to` another map has not left the game, so its `onLeave` is not called. */
  leave(player: string, to?: Destination): void {
    this.pacers.delete(player);
    this.inspector.close(player);
    this.projection.leave(player);
    const { kind, params } = this.world.entity(player)!;
    this.command({ op: "leave", player, to });
    if (!to) this.pendingTasks.add(this.callOnLeave({ auth: this.auths.get(player), kind, params }));
    this.auths.delete(player);
  }

  async redefine(game: Rules): Promise<void> {
    await this.ready;
    const rules = rulesForRoom(game, this.rules.data.mapName);
    // A replay takes one version of the code, so new code needs a new recording.
    const endsRecording = !hasSameCode(rules, this.rules) && this.recorder !== undefined;
    if (endsRecording) this.stopRecording();
    // Not through command(), which would compile the machines again for each room.
    this.world.redefine(rules);
    this.isOutdated = differsBeyondMachines(this.rules.data, rules.data);
    this.announce({
      op: "redefine",
      kinds: rules.data.kinds,
      tables: rules.data.tables,
      otherMatches: rules.data.otherMatches,
    });
    if (endsRecording) this.startRecording(this.world.save());
    this.projection.refresh();
    this.described = undefined;
    this.state.revision++;
  }

  get info(): { info: GameInfo; json: string } {
    if (!this.described) {
      const game = describeGame(this.rules, this.world, this.state.revision, this.isOutdated);
      const info = { ...game, ...this.options.seatTerms };
      this.described = { info, json: JSON.stringify(info) };
    }
    return this.described;
  }

  /** Stops the world as it is, for another process to go on with. */
  suspend(): void {
    this.closed = true;
    this.running = false;
    this.stopRecording();
  }

  async close(): Promise<void> {
    this.suspend();
    this.world.requests.settle(true);
    const late = await this.pendingTasks.finish();
    if (late > 0)
      this.options.onWarning?.(
        `${late} tasks or calls of onLeave had not finished ${CLOSING_SECONDS} s after the room closed.`,
      );
  }

  private announce(command: Command): void {
    for (const observer of this.observers) observer.command(command);
  }

  private addPlayer(player: string, isRestored = false): void {
    this.projection.join(player, isRestored);
    this.pacers.set(player, new InputPacer(this.pacing));
  }

  private async runJob({ ref, state, signal, run }: WorldJob): Promise<void> {
    const outcome = await run((player) => this.auths.get(player));
    // A recording starts once the room is filled.
    await this.ready.catch(() => {});
    if (outcome === undefined || signal.aborted || !this.running) return;
    // A copy, since the task's code may go on to change what it returned.
    this.command({ op: "task", ref, state, outcome: JSON.parse(JSON.stringify(outcome)) });
  }

  private async callOnLeave(leaving: Parameters<NonNullable<Rules["onLeave"]>>[0]): Promise<void> {
    try {
      await this.rules.onLeave?.(leaving);
    } catch (error) {
      this.options.onWarning?.(`The game's onLeave failed: ${(error as Error)?.message ?? error}`, error);
    }
  }

  /** A client is sent its player's seed, so the room's seed and other players' must not follow from it. */
  private nextPlayerSeed(): number {
    if (this.options.seed === undefined) return drawSeed();
    return createHash("sha256").update(`${this.seed} ${this.world.players.seats}`).digest().readInt32LE();
  }

  /** Drops the inputs that the game does not use, so that they reach neither the world nor a recording. */
  private withoutUnused(frame: Frame): Frame {
    const { aim, pointer, rewind } = this.rules.data;
    if (!aim) frame.aim = undefined;
    if (!pointer) frame.pointerX = frame.pointerY = undefined;
    if (!rewind) frame.moment = undefined;
    return frame;
  }
}

function drawKey(): number[] {
  return [...getRandomValues(new Int32Array(4))];
}

function drawSeed(): number {
  return randomInt(2 ** 31);
}
