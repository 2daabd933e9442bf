import { checkOptions, type KeysOf } from "../fsm/internal.js";
import type { Frame } from "./entities/player.js";
import type { Rules } from "./rules.js";
import { Simulation, type SimulationOptions } from "./simulation.js";
import type { JoinOptions } from "./world.js";

const RESTORE_OPTIONS: KeysOf<Omit<SimulationOptions, "seed" | "npcs" | "key" | "unpopulated">> = {
  onFault: true,
  onWarning: true,
  onTaskError: true,
  rulesVersion: false,
  takeJob: false,
};
const WORLD_OPTIONS = { seed: true, npcs: true, ...RESTORE_OPTIONS, key: false, unpopulated: false };
const JOIN_OPTIONS = {
  kind: true,
  name: true,
  team: true,
  params: true,
  seed: true,
  at: true,
  carried: true,
  ticket: false,
};
const FRAME = { moveX: true, moveY: true, buttons: true, aim: true, pointerX: true, pointerY: true, moment: true };

/** The `World` that users make. It refuses unknown keys, which a server has no need to look for in each frame. */
export class CheckedWorld extends Simulation {
  constructor(rules: Rules, options: SimulationOptions = {}) {
    checkOptions("World", options, WORLD_OPTIONS);
    super(rules, options);
  }

  static override restore(rules: Rules, bytes: Uint8Array, options = {}): Simulation {
    checkOptions("World.restore", options, RESTORE_OPTIONS);
    return super.restore(rules, bytes, options);
  }

  override join(name: string, options: JoinOptions = {}): void {
    checkOptions("join", options, JOIN_OPTIONS);
    super.join(name, options);
  }

  override step(frames: readonly (readonly [string, Partial<Frame>])[] = [], lap?: (phase: string) => void): void {
    for (const [, frame] of frames) checkOptions("A frame", frame, FRAME, "field");
    super.step(frames, lap);
  }
}
