import { randomInt } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Fault } from "../fsm/index.js";
import { type Edit, Inspector, Pause } from "../inspect/index.js";
import { GameState } from "../protocol/index.js";
import { InputPacer, type InputQueue } from "../sync/index.js";
import { type Frame, type Rules, World } from "../world/index.js";
import { applyCommand, type Command } from "./commands.js";
import { describeGame } from "./info.js";
import { Projection } from "./projection.js";
import { Recorder } from "./recorder.js";
import { formatFor } from "./recording.js";

const CANCEL: Frame = { moveX: 0, moveY: 0, buttons: 1 };
const SLICE_MS = 4;
const MOST_FAULTS_KEPT = 1000;
/** How far ahead of its own player an admin spawns NPCs. */
const SPAWN_DISTANCE = 160;

export interface SessionOptions {
  /** By default one is drawn, and so is one for each player. */
  seed?: number;
  npcs?: number;
  maxInView: number;
  queueOf(player: string): InputQueue<Frame>;
  onFault(entity: string, fault: Fault): void;
  /** Throws if there is no room for this many more NPCs. */
  claimNpcs?(count: number): void;
  record?: { file: string; onStop(error: Error): void };
}

/** One running game: its world, and what paces, shows, inspects and records it. It knows nothing of sockets. */
export class Session {
  readonly state: GameState;
  readonly world: World;
  readonly projection: Projection;
  readonly inspector: Inspector;
  readonly seed: number;
  /** Settles once the NPCs are in. Until then ticks do nothing, and nobody may join. */
  readonly ready: Promise<void>;
  private readonly pacers = new Map<string, InputPacer<Frame>>();
  private readonly pause = new Pause();
  /** Why the latest entities to freeze did so. */
  private readonly faults = new Map<string, string>();
  private recorder: Recorder | undefined;
  running = false;
  private closed = false;
  private movesCounted = 0;
  private described: { json: string; predictable: boolean } | undefined;

  constructor(
    private readonly rules: Rules,
    private readonly options: SessionOptions,
  ) {
    const { data } = rules;
    const { seed = drawSeed(), npcs } = options;
    this.seed = seed;
    const onFault = (entity: string, fault: Fault) => {
      this.faults.delete(entity);
      this.faults.set(entity, fault.message);
      if (this.faults.size > MOST_FAULTS_KEPT) this.faults.delete(this.faults.keys().next().value!);
      options.onFault(entity, fault);
    };
    this.state = new GameState({ tick: 0, tickRate: data.tickRate, paused: false, revision: 0 });
    this.state.buttons.push(...data.buttons);
    this.world = new World(rules, { seed, npcs, onFault, unpopulated: true });
    this.projection = new Projection(this.world, this.state, data, options.maxInView);
    this.inspector = new Inspector(
      {
        tick: () => this.world.tick,
        kinds: () => this.world.kinds(),
        find: (name) => this.world.find(name),
        faultOf: (name) => this.faults.get(name),
        edit: (edit, admin) => this.edit(edit, admin),
      },
      this.pause,
    );
    this.ready = this.populate();
  }

  private async populate(): Promise<void> {
    const work = this.world.populate();
    let sliceEnd = performance.now() + SLICE_MS;
    while (!this.closed && !work.next().done) {
      if (performance.now() <= sliceEnd) continue;
      await nextTurn();
      sliceEnd = performance.now() + SLICE_MS;
    }
    if (this.closed) return;
    const { npcs, record } = this.options;
    const header = { seed: this.seed, npcs, hasCode: this.rules.code !== undefined, game: this.rules.data };
    this.recorder = record && new Recorder(record.file, header, record.onStop);
    this.running = true;
  }

  /** The tick: inputs, then the world's senses, machines, physics and combat. Returns how many transitions it took. */
  tick(lap?: (phase: string) => void): number {
    if (!this.running || !this.pause.takeTick()) return 0;

    const frames: [string, Frame][] = [];
    for (const [player, pacer] of this.pacers) {
      const queue = this.options.queueOf(player);
      const waiting = queue.size;
      const taken = pacer.take(queue);
      // The pacer has made up frames, or dropped some.
      if (taken.length !== waiting - queue.size) this.projection.resendCheckpoint(player);
      for (const frame of taken) frames.push([player, frame]);
    }
    this.world.step(frames, lap);
    this.recorder?.tick(this.world, frames);

    const before = this.movesCounted;
    this.movesCounted = this.world.moves;
    return Math.max(0, this.movesCounted - before);
  }

  /** Writes the state for the next patch. `predicts` says whose client has asked for checkpoints. */
  beforePatch(predicts: (player: string) => boolean): void {
    this.state.paused = this.pause.isPaused;
    this.projection.update((player) => predicts(player) && this.info.predictable);
  }

  command(command: Command): void {
    if (command.op === "spawn") this.options.claimNpcs?.(command.count);
    applyCommand(this.world, command, this.rules.data, this.rules.code);
    this.recorder?.command(command);
  }

  has(player: string): boolean {
    return this.pacers.has(player);
  }

  join(player: string): void {
    const { tickRate } = this.rules.data;
    // A client is sent its player's seed, so that is drawn apart from the room's. Format 1 cannot record one.
    const hasOwnSeed = this.options.seed === undefined && formatFor(this.rules.data) > 1;
    this.command({ op: "join", player, seed: hasOwnSeed ? drawSeed() : undefined });
    this.projection.join(player);
    this.pacers.set(player, new InputPacer({ tickRate, silence: CANCEL, holdsButton: ({ buttons }) => buttons !== 0 }));
  }

  /** The player stays in the world, standing still, in case its client comes back. */
  drop(player: string): void {
    this.pacers.get(player)!.silence();
    this.projection.closeView(player);
    this.inspector.close(player);
  }

  leave(player: string): void {
    this.pacers.delete(player);
    this.inspector.close(player);
    this.projection.leave(player);
    this.command({ op: "leave", player });
  }

  async redefine(rules: Rules): Promise<void> {
    await this.ready;
    // Not through command(), which would compile the machines again for each room.
    this.world.redefine(rules);
    this.recorder?.command({ op: "redefine", kinds: rules.data.kinds });
    this.projection.refresh();
    this.described = undefined;
    this.state.revision++;
  }

  get info(): { json: string; predictable: boolean } {
    if (!this.described) {
      const info = describeGame(this.rules.data, this.world, this.state.revision);
      this.described = { json: JSON.stringify(info), predictable: !info.serverOnly };
    }
    return this.described;
  }

  async close(): Promise<void> {
    this.closed = true;
    this.running = false;
    await this.recorder?.close(this.world);
  }

  private edit(edit: Edit, admin: string): void {
    this.command(edit.op === "spawn" ? { ...edit, ...this.world.find(admin)!.ahead(SPAWN_DISTANCE) } : edit);
  }
}

function drawSeed(): number {
  return randomInt(2 ** 31);
}
