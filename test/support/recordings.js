import assert from "node:assert/strict";
import { join } from "node:path";
import { Simulation } from "../../dist/src/world/internal.js";
import { applyCommand } from "../../dist/src/game/room/commands.js";
import { Recorder } from "../../dist/src/game/index.js";
import { write } from "./files.js";
import { randomFrames } from "./generated/random.js";

/** Records players who hold keys at random, and returns the file. `commands` are by the tick that they follow. */
export async function record(game, { ticks, commands = {}, from = 0, npcs, name = "room.jsonl" }) {
  const file = join(write({}), name);
  const world = new Simulation(game, { seed: 1, npcs, takeJob() {}, onFault() {} });
  const hands = new Map();
  let recorder;
  for (let tick = 0; tick < ticks; tick++) {
    if (tick === from) recorder = new Recorder(file, world, from > 0 ? world.save() : undefined, assert.ifError);
    for (const command of commands[tick] ?? []) {
      applyCommand(world, command);
      recorder?.command(command);
      if (command.op === "join") hands.set(command.player, randomFrames(tick + hands.size));
    }
    const frames = [...world.players.keys()].map((player) => [player, hands.get(player)()]);
    world.step(frames);
    recorder?.tick(frames);
  }
  await recorder.close();
  return file;
}

/** The command of a reload in which one kind's definition is changed. */
export function reload({ data }, name, change) {
  const changed = (kind) => ({ ...kind, definition: change(kind.definition) });
  return { op: "redefine", kinds: data.kinds.map((kind) => (kind.name === name ? changed(kind) : kind)) };
}
