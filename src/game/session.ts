import { setImmediate as nextTurn } from "node:timers/promises";
import type { Fault } from "../fsm/index.js";
import { GameState } from "../protocol/index.js";
import { InputPacer, type InputQueue } from "../sync/index.js";
import type { Frame } from "../world/player.js";
import type { Rules } from "../world/rules.js";
import { World } from "../world/world.js";
import { applyCommand, type Command } from "./commands.js";
import { describeGame } from "./info.js";
import { Inspector } from "../inspect/inspector.js";
import { Projection } from "./projection.js";
import { Recorder } from "./recorder.js";

const CANCEL: Frame = { moveX: 0, moveY: 0, buttons: 1 };
const SLICE_MS = 4;
const MOST_FAULTS_KEPT = 1000;

export interface SessionOptions {
  seed: number;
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
  readonly inspector = new Inspector(this);
  /** Why each frozen entity froze. */
  readonly faults = new Map<string, string>();
  /** Settles once the NPCs are in. Until then ticks do nothing, and nobody may join. */
  readonly ready: Promise<void>;
  private readonly pacers = new Map<string, InputPacer<Frame>>();
  private recorder: Recorder | undefined;
  running = false;
  private closed = false;
  private stepsWanted = 0;
  private movesCounted = 0;
  private described: { json: string; predictable: boolean } | undefined;

  constructor(
    private readonly rules: Rules,
    private readonly options: SessionOptions,
  ) {
    const { data } = rules;
    const { seed, npcs } = options;
    const onFault = (entity: string, fault: Fault) => {
      if (this.faults.size < MOST_FAULTS_KEPT) this.faults.set(entity, fault.message);
      options.onFault(entity, fault);
    };
    this.state = new GameState({ tick: 0, tickRate: data.tickRate, paused: false, revision: 0 });
    this.state.buttons.push(...data.buttons);
    this.world = new World(rules, { seed, npcs, onFault, unpopulated: true });
    this.projection = new Projection(this.world, this.state, data, options.maxInView);
    this.ready = this.populate();
  }

  private async populate(): Promise<void> {
    const work = this.world.populate();
    for (let sliceEnd = performance.now() + SLICE_MS; !this.closed && !work.next().done;) {
      if (performance.now() > sliceEnd) sliceEnd = await nextTurn().then(() => performance.now() + SLICE_MS);
    }
    if (this.closed) return;
    const { seed, npcs, record } = this.options;
    const header = { seed, npcs, hasCode: this.rules.code !== undefined, game: this.rules.data };
    this.recorder = record && new Recorder(record.file, header, record.onStop);
    this.running = true;
  }

  /** The tick: inputs, then the world's senses, machines, physics and combat. Returns how many transitions it took. */
  tick(lap?: (phase: string) => void): number {
    if (!this.running) return 0;
    if (this.state.paused && this.stepsWanted === 0) return 0;
    this.stepsWanted = Math.max(0, this.stepsWanted - 1);

    const frames: [string, Frame][] = [];
    for (const [player, pacer] of this.pacers) {
      const queue = this.options.queueOf(player);
      const waiting = queue.size;
      const taken = pacer.take(queue);
      // The pacer has made up frames, or dropped some.
      if (taken.length !== waiting - queue.size) this.surprise(player);
      for (const frame of taken) frames.push([player, frame]);
    }
    this.world.step(frames, lap);
    this.recorder?.tick(this.world, frames);

    const before = this.movesCounted;
    this.movesCounted = this.world.moves;
    return Math.max(0, this.movesCounted - before);
  }

  stepOnce(): void {
    this.state.paused = true;
    this.stepsWanted++;
  }

  command(command: Command): void {
    if (command.op === "spawn") this.options.claimNpcs?.(command.count);
    applyCommand(this.world, command, this.rules.data, this.rules.code);
    this.recorder?.command(command);
  }

  /** Has the player's checkpoint sent with the next patch. */
  surprise(player: string): void {
    this.world.players.get(player)!.surprises++;
  }

  has(player: string): boolean {
    return this.pacers.has(player);
  }

  join(player: string): void {
    const { tickRate } = this.rules.data;
    this.command({ op: "join", player });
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
    if (this.described) return this.described;
    const info = describeGame(this.rules.data, this.world, this.state.revision);
    return (this.described = { json: JSON.stringify(info), predictable: !info.serverOnly });
  }

  async close(): Promise<void> {
    this.closed = true;
    this.running = false;
    await this.recorder?.close(this.world);
  }
}
