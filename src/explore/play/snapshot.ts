import { legendOf } from "../../fsm/internal.js";
import type { Rules } from "../../world/index.js";
import {
  blankOptions,
  describeWorld,
  finish,
  pack,
  readSave,
  seal,
  Simulation,
  type SimulationOptions,
} from "../../world/internal.js";

/* A snapshot is a saved world without the game and the legends. Those never change here, and are most of its bytes. */

export function takeSnapshot(world: Simulation): Uint8Array {
  const saved = describeWorld(world);
  return finish(
    seal(pack({ ...saved, game: undefined, kinds: saved.kinds.map(({ name, pool }) => ({ name, pool })) })),
  );
}

export function restoreSnapshot(rules: Rules, snapshot: Uint8Array, options: SimulationOptions): Simulation {
  const saved = finish(readSave(snapshot));
  saved.game = rules.data;
  for (const kind of saved.kinds)
    kind.legend = legendOf(rules.machines[rules.data.kinds.findIndex(({ name }) => name === kind.name)].model);
  const world = new Simulation(rules, { ...options, ...blankOptions(saved) });
  finish(world.populate(saved));
  return world;
}
