import type { Room } from "@colyseus/sdk";
import type { GameState, Input } from "../../protocol/index.js";
import type { EntityState, Frame } from "../../world/index.js";
import { Effects } from "./effects.js";
import type { GameInfo } from "../connection/game-info.js";
import { type StateEntry, type Predictor, predictorFor, type SentFrame } from "./predictor.js";
import type { Roster } from "../scene/roster.js";
import type { Sprite } from "../scene/scene.js";
import type { Setup } from "../connection/setup.js";
import { Smoother } from "./smoother.js";

/** The server has already filled in for frames that are older than this, so they are not replayed. */
const MAX_UNACKNOWLEDGED = 256;
const CANCEL = 1;

/** The own player on one SDK room: the frames that it has sent, and what is predicted from them. */
export class OwnPlayer {
  predictor: Predictor | undefined;
  /** Why there is no predictor. Both are undefined until the first patch gives the player's class. */
  unpredictable: string | undefined;
  /** The buttons that were held when the server last cancelled input because frames came too late. */
  interrupted: string[] | undefined;
  unacknowledged: SentFrame[] = [];
  private readonly input;
  private readonly smoother: Smoother;
  private readonly effects: Effects;
  private checkpoint = new Int32Array(0);
  private edits: number | undefined;
  private patches = 0;
  /** The buttons of the last frame that the server acknowledged. */
  private held = 0;

  constructor(
    private readonly room: Room,
    private readonly roster: Roster,
    private readonly info: GameInfo,
    onEffect: (entry: StateEntry) => void,
  ) {
    this.input = room.input<Input>();
    this.smoother = new Smoother(1000 / info.tickRate);
    this.effects = new Effects(onEffect, info.tickRate / info.patchEvery / 2);
    room.onDrop(() => {
      this.unacknowledged = [];
      this.predictor?.reset();
    });
  }

  get confirmed(): EntityState {
    return this.roster.entities.get(this.room.sessionId)!;
  }

  get predicted(): EntityState {
    const { confirmed, predictor } = this;
    if (!predictor?.ready) return confirmed;
    return { ...confirmed, ...predictor.read(), ...predictor.details(Object.keys(confirmed.params)) };
  }

  /** The number of the last frame that the server has applied. */
  get ack(): number {
    return this.input.lastProcessed;
  }

  startPredicting(setup: Setup): void {
    const result = predictorFor(setup, this.confirmed);
    this.predictor = typeof result === "string" ? undefined : result;
    this.unpredictable = typeof result === "string" ? result : undefined;
    if (this.unpredictable && this.info.world !== "none")
      console.warn(`Tickstate: prediction is off. ${this.unpredictable}`);
  }

  /** Returns the frame if it was predicted. Does nothing while the socket is closed. */
  send(frame: Frame, drawnTick: number): SentFrame | undefined {
    Object.assign(this.input.data, frame);
    const seq = this.input.send();
    if (!seq) return undefined;
    const sent: SentFrame = { seq, frame, drawnTick, shots: [] };
    if (this.unacknowledged.push(sent) > MAX_UNACKNOWLEDGED) this.unacknowledged.shift();
    const { predictor } = this;
    if (!predictor?.ready) return undefined;
    const before = predictor.read();
    predictor.apply(sent);
    this.smoother.onFrame(before, predictor.read(), performance.now());
    if (predictor.teleported) this.smoother.snap();
    this.effects.predict(predictor.entriesAfter(this.ack), this.patches);
    return sent;
  }

  /**
   * Checks the prediction against a patch, and returns whether it was wrong. Nothing is checked while the predictor has
   * outdated machines.
   */
  reconcile(isOutdated: boolean, now: number): boolean {
    const { predictor, roster, ack } = this;
    const { sessionId } = this.room;
    this.patches++;
    this.held = this.unacknowledged.findLast(({ seq }) => seq <= ack)?.frame.buttons ?? this.held;
    this.unacknowledged = this.unacknowledged.filter(({ seq }) => seq > ack);
    const { checkpoints, own, entities } = this.room.state as GameState;
    const wire = checkpoints?.get(sessionId);
    const words = Int32Array.from(wire?.words ?? []);
    // Not every patch has a checkpoint, and only one that came with this patch matches its ack.
    const isNew =
      words.length > 0 &&
      (wire!.edits !== this.edits ||
        words.length !== this.checkpoint.length ||
        words.some((word, i) => word !== this.checkpoint[i]));
    this.checkpoint = words;
    this.edits = wire?.edits;
    if (isNew) this.noticeInterruption(words[0]);
    if (isOutdated || !predictor) return false;
    const solids = [...roster.known.values()].filter(({ wire }) => wire.solid).map(({ entity }) => entity);
    const wallsMoved = predictor.setWalls(solids);
    if (!isNew && !(wallsMoved && predictor.ready)) return false;
    const before = predictor.ready ? predictor.read() : undefined;
    const holders = [wire, own?.get(sessionId), entities?.get(sessionId)];
    const source = (name: string) => holders.find((holder) => holder?.data?.has(name))?.data!.get(name);
    const wasWrong = predictor.reconcile(isNew ? { words, source } : undefined, ack, this.unacknowledged);
    if (before) this.smoother.onCorrection(before, predictor.read(), now);
    if (wasWrong && roster.known.get(sessionId)?.timeline.justTeleported) this.smoother.snap();
    return wasWrong;
  }

  /**
   * `played` is the buttons of the server's last frame. If it holds a `cancel` that this client did not send, the
   * server has cancelled the hold.
   */
  private noticeInterruption(played: number): void {
    if (played !== CANCEL || this.held === 0 || this.held & CANCEL) return;
    this.interrupted = this.info.buttons.filter((_, bit) => (this.held >> bit) & 1);
    this.held = 0;
  }

  /** Announces each confirmed or predicted entry that has not been announced yet. */
  announce(confirmed: StateEntry[]): void {
    for (const { from, to } of confirmed) this.effects.confirm({ from, to });
    if (this.predictor?.ready) this.effects.predict(this.predictor.entriesAfter(this.ack), this.patches);
  }

  /** The fields of the own player's sprite that prediction replaces. */
  spriteAt(now: number): Partial<Sprite> {
    const { predictor, predicted } = this;
    if (!predictor?.ready) return {};
    const states = predicted.states.map((name) => ({ name, seconds: predictor.population.timeIn(0, name) }));
    const heading = this.info.world === "top" && { heading: predictor.heading };
    return { ...predicted, ...this.smoother.positionAt(predicted, now), states, ...heading };
  }
}
