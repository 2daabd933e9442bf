import type { Population } from "../run/population.js";

/** The clock, the seed and the status. */
const HEADER_WORDS = 3;

/** Everything that the later steps of one instance depend on, tuning included. */
export function saveInstance({ store }: Population, id: number): Int32Array {
  const { rowWords } = store;
  const tuning = tuningWords(store);
  const saved = new Int32Array(HEADER_WORDS + rowWords + tuning.length);
  saved.set([store.tick, store.seed, store.status[id]]);
  saved.set(store.words.subarray(id * rowWords, (id + 1) * rowWords), HEADER_WORDS);
  saved.set(tuning, HEADER_WORDS + rowWords);
  return saved;
}

/** For a population of one, whose clock, seed and tuning are then that instance's. */
export function loadInstance({ store }: Population, id: number, saved: Int32Array): void {
  const { rowWords } = store;
  [store.tick, store.seed, store.status[id]] = saved;
  store.words.set(saved.subarray(HEADER_WORDS, HEADER_WORDS + rowWords), id * rowWords);
  tuningWords(store).set(saved.subarray(HEADER_WORDS + rowWords));
  store.dueAt[id] = 0;
  store.physical[id] = 1;
}

function tuningWords({ shared, model }: Population["store"]): Int32Array {
  return new Int32Array(shared.buffer, 0, model.tuning.size * 2);
}
