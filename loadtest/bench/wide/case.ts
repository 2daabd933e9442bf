export interface Cost {
  ms: number;
  /** Shown for the largest size. */
  note?: string;
}

export interface Case {
  name: string;
  /** Each is ten times the one before. */
  sizes: number[];
  /** What a size counts. */
  unit: string;
  /** How long it may take before somebody notices. Costs are ranked by how many times this they take. */
  budgetMs: number;
  /** Throws unless the work was done. */
  measure(size: number): Promise<Cost>;
}

export interface Group {
  /** What its times are of. */
  title: string;
  cases: Case[];
  /** Whether each case has a process of its own, so that no other has trained the compiler. */
  isIsolated?: boolean;
}

export const TICK_MS = 1000 / 30;
export const FRAME_MS = 1000 / 60;
export const SECOND_MS = 1000;

const ROUNDS = 3;
const ROUND_MS = 8;

export const sizesFrom = (smallest: number) => [smallest, 10 * smallest, 100 * smallest];

/** Throws unless `covered` has each of the product's own `names`. */
export function assertCovered(what: string, names: Iterable<string>, covered: string[]): void {
  const missing = [...names].filter((name) => !covered.includes(name));
  if (missing.length > 0) throw new Error(`The benchmark has no case for the ${what} ${missing.join(", ")}.`);
}

export function cpuNow(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** The CPU time of one call, in the round that was disturbed least. A round has as many calls as fit in `roundMs`. */
export function timeRepeated(work: () => unknown, rounds = ROUNDS, roundMs = ROUND_MS): number {
  let best = Infinity;
  for (let round = 0; round < rounds; round++) {
    const start = cpuNow();
    let calls = 0;
    for (let batch = 1; calls === 0 || cpuNow() - start < roundMs; batch = Math.ceil(calls / 2)) {
      for (let call = 0; call < batch; call++) work();
      calls += batch;
    }
    best = Math.min(best, (cpuNow() - start) / calls);
  }
  return best;
}

/** The least CPU time of a few calls, and the last one's result. Work that takes long is done only once. */
export async function timeAwaited<T>(work: () => T | Promise<T>): Promise<{ ms: number; result: T }> {
  for (let round = 1, ms = Infinity; ; round++) {
    const start = cpuNow();
    const result = await work();
    ms = Math.min(ms, cpuNow() - start);
    if (round === ROUNDS || ms > SECOND_MS) return { ms, result };
  }
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** Keeps what `make` gives for each size, so that cases can share it. */
export function bySize<T>(make: (size: number) => T): (size: number) => T {
  const made = new Map<number, T>();
  return (size) => made.get(size) ?? made.set(size, make(size)).get(size)!;
}
