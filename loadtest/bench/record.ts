import { Recorder } from "../../src/game/index.js";
import type { Frame, Rules } from "../../src/world/index.js";
import { Simulation } from "../../src/world/internal.js";
import { drawsFrom } from "./support.js";

export const PLAYERS = ["a", "b", "c", "d"];

/** Records four players who hold keys at random, and fire every command now and then. */
export async function record(file: string, game: Rules, seconds: number, npcs?: number): Promise<void> {
  const { tickRate, buttons, commands = [] } = game.data;
  const below = drawsFrom(1);
  const world = new Simulation(game, { seed: 1, npcs, takeJob() {} });
  const recorder = new Recorder(file, world, undefined, (error) => {
    throw error;
  });
  for (const player of PLAYERS) {
    world.join(player);
    recorder.command({ op: "join", player });
  }
  const held = new Map<string, Frame>();
  for (let tick = 0; tick < seconds * tickRate; tick++) {
    for (const player of tick % tickRate === 0 ? PLAYERS : []) {
      // Bit 0 is cancel.
      held.set(player, { moveX: [-1, 0, 1, 1][below(4)], moveY: 0, buttons: below(2 ** buttons.length) & ~1 });
      for (const trigger of tick % (10 * tickRate) === 0 ? commands : []) {
        world.fire(player, trigger);
        recorder.command({ op: "fire", entity: player, trigger, fields: {} });
      }
    }
    world.step([...held]);
    recorder.tick([...held]);
  }
  await recorder.close();
}
