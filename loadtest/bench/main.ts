import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { GCProfiler } from "node:v8";
import { mix } from "../../src/fsm/internal.js";
import { describeHardware } from "../hardware.js";
import { figure, formatTable } from "../table.js";
import { tickstateHits, xstateHits } from "./hits.js";
import { type Sentries, tickstate, xstate, yuka } from "./sentries.js";

const [INSTANCES, XSTATE_INSTANCES] = [50_000, 2_000];
const [ROUNDS, WARM_UP_ROUNDS, TICKS_A_ROUND] = [12, 4, 50];
const [RUNS, ALLOCATION_STEPS] = [5, 500];
const ONE_RUN = "--one-run";

/** One workload in one run. Tickstate is the first library. */
interface Result {
  title: string;
  libraries: { name: string; count: number; nanos: number; bytes: number }[];
  allocated: number;
}

/** Gives instances new values for one tick. It depends on the id and the tick alone, so every library gets the same. */
type Workload = (sentries: Sentries, count: number, tick: number) => void;

function giveValues(sentries: Sentries, id: number, period: number, wobble: number): void {
  const hash = mix(id, period) >>> 0;
  sentries.set(id, hash % 20 === 0 ? 0 : 100, ((hash >>> 8) % 1000) + wobble);
}

const WORKLOADS: Record<string, Workload> = {
  "2% get new values": (sentries, count, tick) => {
    for (let id = tick % 50; id < count; id += 50) giveValues(sentries, id, tick, 0);
  },
  // The same 2% get new values, and the distance of all others moves by a pixel.
  "all have a value changed": (sentries, count, tick) => {
    for (let id = 0; id < count; id++) giveValues(sentries, id, Math.floor((tick + id) / 50), tick % 2);
  },
};

const hitOneInFive: Workload = (sentries, count, tick) => {
  for (let id = tick % 5; id < count; id += 5) giveValues(sentries, id, tick, 0);
};

function memory(): number {
  globalThis.gc!();
  globalThis.gc!();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

function contestant(name: string, create: (count: number) => Sentries, count: number) {
  const before = memory();
  const sentries = create(count);
  return { name, sentries, count, bytes: (memory() - before) / count, tick: 0, rounds: [] as number[] };
}

/** Heap bytes that steps allocate, the setting of values included. */
function allocation(sentries: Sentries, workload: Workload, firstTick: number, steps: number): number {
  memory();
  const profiler = new GCProfiler();
  profiler.start();
  const before = process.memoryUsage().heapUsed;
  for (let tick = firstTick; tick < firstTick + steps; tick++) {
    workload(sentries, INSTANCES, tick);
    sentries.step();
  }
  const after = process.memoryUsage().heapUsed;
  let freed = 0;
  for (const { beforeGC, afterGC } of profiler.stop().statistics) {
    freed += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  }
  return after - before + freed;
}

function run(title: string, workload: Workload, all: ReturnType<typeof contestant>[]): Result {
  // The libraries take turns, so that other load on the machine slows all alike.
  for (let round = 0; round < ROUNDS; round++) {
    for (const one of all) {
      let ms = 0;
      for (let i = 0; i < TICKS_A_ROUND; i++) {
        workload(one.sentries, one.count, ++one.tick);
        const start = performance.now();
        one.sentries.step();
        ms += performance.now() - start;
      }
      if (round >= WARM_UP_ROUNDS) one.rounds.push((ms * 1e6) / TICKS_A_ROUND / one.count);
    }
  }

  const [ours] = all;
  for (const { name, sentries, count } of all) {
    for (let id = 0; id < count; id++) {
      if (sentries.state(id) !== ours.sentries.state(id))
        throw new Error(`${name} ends instance ${id} in ${sentries.state(id)}, not ${ours.sentries.state(id)}.`);
    }
  }
  return {
    title,
    libraries: all.map(({ name, count, rounds, bytes }) => ({ name, count, nanos: median(rounds), bytes })),
    allocated: Math.max(0, allocation(ours.sentries, workload, ours.tick + 1, ALLOCATION_STEPS)),
  };
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

function runAll(): Result[] {
  const results = Object.entries(WORKLOADS).map(([title, workload]) =>
    run(title, workload, [
      contestant("Tickstate", tickstate, INSTANCES),
      contestant("Yuka", yuka, INSTANCES),
      contestant("XState", xstate, XSTATE_INSTANCES),
    ]),
  );
  const hits = [contestant("Tickstate", tickstateHits, INSTANCES), contestant("XState", xstateHits, XSTATE_INSTANCES)];
  return [...results, run("20% are fired a trigger with data", hitOneInFive, hits)];
}

/** Prints one workload, from all its runs. */
function report(runs: Result[]): void {
  const rows = runs[0].libraries.map(({ name, count }, index) => {
    const own = runs.map(({ libraries }) => libraries[index]);
    const ratios = runs.map(({ libraries }) => libraries[index].nanos / libraries[0].nanos);
    return [
      name,
      figure(count),
      figure(median(own.map(({ nanos }) => nanos)), 1),
      figure(median(ratios), 2),
      `${figure(Math.min(...ratios), 2)} to ${figure(Math.max(...ratios), 2)}`,
      figure(median(own.map(({ bytes }) => bytes))),
    ];
  });
  console.log(`\n${runs[0].title} each tick. End states are equal.`);
  console.log(
    formatTable([
      ["", "instances", "ns an instance", "times Tickstate's", "over the runs", "bytes an instance"],
      ...rows,
    ]),
  );
  const allocated = Math.max(...runs.map((one) => one.allocated));
  console.log(
    `Tickstate allocated at most ${figure(allocated)} bytes over ${ALLOCATION_STEPS} steps of all ${figure(INSTANCES)}, the measuring included.`,
  );
}

if (process.argv.includes(ONE_RUN)) console.log(JSON.stringify(runAll()));
else {
  console.log(
    `${describeHardware()}. The median of ${RUNS} runs, each the median of ${ROUNDS - WARM_UP_ROUNDS} rounds of ${TICKS_A_ROUND} steps.`,
  );
  // Each run has its own process, since the same code is not always compiled alike.
  const command = ["--expose-gc", fileURLToPath(import.meta.url), ONE_RUN];
  const runs = Array.from({ length: RUNS }, (): Result[] =>
    JSON.parse(execFileSync(process.execPath, command, { encoding: "utf8" })),
  );
  runs[0].forEach((_, index) => report(runs.map((results) => results[index])));
}
