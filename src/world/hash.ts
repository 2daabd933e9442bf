import { mix } from "../fsm/run/random.js";
import type { Herd } from "./herd.js";
import { SENSES } from "./senses.js";
import type { World } from "./world.js";

const number = new Float64Array(1);
const numberWords = new Int32Array(number.buffer);

/**
 * A hash of the players and of up to `most` NPCs of each kind, a different slice in each tick. Recordings store
 * it, so it reads only what the rules decide and nothing of who happens to be asleep.
 */
export function hashWorld(world: World, most = Infinity): number {
  let hash = world.tick;
  for (const player of world.players.values()) hash = hashEntity(hash, player, 0);
  for (const herd of world.herds) {
    const { end } = herd.population.store;
    const first = end > most ? (world.tick % Math.ceil(end / most)) * most : 0;
    for (let id = first; id < end && id < first + most; id++) {
      if (herd.population.has(id)) hash = hashEntity(hash, herd, id);
    }
  }
  for (const { x, y } of world.combat.shots) hash = mix(mix(hash, x), y);
  return hash >>> 0;
}

function hashEntity(start: number, herd: Herd, id: number): number {
  const { store } = herd.population;
  const { y, vx, vy, facing } = herd.body(id);
  let hash = [herd.xOf(id), y, vx, vy, facing].reduce(mix, start);
  for (const state of store.active(id)) hash = mix(mix(hash, state.index), store.enteredAt(id, state));
  for (const param of store.model.params.values()) {
    if (param.name !== "hp" && Object.hasOwn(SENSES, param.name)) continue;
    number[0] = store.read(id, param);
    hash = mix(mix(hash, numberWords[0]), numberWords[1]);
  }
  return hash;
}
