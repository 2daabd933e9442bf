import type { Population } from "../run/population.js";
import { Status } from "../store/store.js";

export interface StateCounts {
  count: number;
  faulted: number;
  /** How many are in each leaf. */
  states: [name: string, count: number][];
}

/** Counts the instances of some populations of one machine. It reads every row. */
export function countStates(populations: Population[]): StateCounts {
  const { states, laneSlots } = populations[0].machine.model;
  const counts = new Int32Array(states.length);
  let count = 0;
  let faulted = 0;
  for (const { store } of populations) {
    const { rowWords, status, end } = store;
    count += store.size;
    for (let id = 0; id < end; id++) {
      if (status[id] === Status.Frozen) faulted++;
      for (const slot of laneSlots) counts[store.link(id * rowWords, slot)]++;
    }
  }
  const leaves = states.filter((state) => state.isLeaf && state.parent);
  return { count, faulted, states: leaves.map(({ name, index }) => [name, counts[index]]) };
}
