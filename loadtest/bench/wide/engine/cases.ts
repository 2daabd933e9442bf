import assert from "node:assert/strict";
import { GCProfiler } from "node:v8";
import { defineMachine, type MachineDefinition, Population } from "../../../../src/fsm/index.js";
import { mix } from "../../../../src/fsm/internal.js";
import { figure } from "../../../table.js";
import { type Case, cpuNow, type Group, median, SECOND_MS, sizesFrom, TICK_MS } from "../case.js";
import { type Fighters, hitsByHand, tickstateHits, xstateHits, yukaHits } from "./hits.js";
import { byHand, type Sentries, tickstate, type Variant, xstate, yuka } from "./sentries.js";

const [ROUNDS, WARM_UP_ROUNDS, TICKS_A_ROUND] = [8, 3, 20];
/** XState is too slow to run more. */
const MAX_XSTATE = 500;

/** What each library does in a tick. That depends on the id and the tick alone, so all get the same. */
interface Workload<T> {
  /** Tickstate is the first. */
  libraries: Record<string, (count: number) => T>;
  untimed?(all: T, count: number, tick: number): void;
  /** What it returns is summed, and compared between the libraries. */
  timed(all: T, count: number, tick: number): number | void;
}

function memory(): number {
  // Arrays that the first frees are counted until the second.
  gc!();
  gc!();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

function bytesAllocatedBy(work: () => void): number {
  const profiler = new GCProfiler();
  profiler.start();
  const before = process.memoryUsage().heapUsed;
  work();
  let bytes = process.memoryUsage().heapUsed - before;
  for (const { beforeGC, afterGC } of profiler.stop().statistics)
    bytes += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  return bytes;
}

function contestant<T>(name: string, count: number, { libraries, untimed, timed }: Workload<T>) {
  const before = memory();
  const all = libraries[name](count);
  let tick = 0;
  return {
    name,
    count,
    all,
    bytes: (memory() - before) / count,
    sum: 0,
    /** For each round, the time of one tick of one instance. */
    rounds: [] as number[],
    playRound() {
      let ms = 0;
      for (let left = TICKS_A_ROUND; left > 0; left--) {
        untimed?.(all, count, ++tick);
        const start = cpuNow();
        this.sum += timed(all, count, untimed ? tick : ++tick) ?? 0;
        ms += cpuNow() - start;
      }
      this.rounds.push(ms / TICKS_A_ROUND / count);
    },
  };
}

function caseOf<T extends { state(id: number): string }>(name: string, workload: Workload<T>): Case {
  return {
    name,
    sizes: sizesFrom(500),
    unit: "instances",
    budgetMs: TICK_MS,
    async measure(size) {
      const all = Object.keys(workload.libraries).map((library) =>
        contestant(library, library === "XState" ? MAX_XSTATE : size, workload),
      );
      // The libraries take turns, so that other load on the machine slows all alike.
      for (let round = 0; round < ROUNDS; round++) for (const one of all) one.playRound();
      const [ours] = all;
      for (const { name, count, all: theirs, sum } of all) {
        for (let id = 0; id < count; id++)
          assert.equal(theirs.state(id), ours.all.state(id), `${name} ends otherwise.`);
        if (count === size) assert.equal(sum, ours.sum);
      }
      assert.ok(new Set(Array.from({ length: size }, (_, id) => ours.all.state(id))).size > 1);

      const costOf = ({ rounds }: typeof ours) => median(rounds.slice(WARM_UP_ROUNDS, ROUNDS));
      const costs = all.map((one) => `${one.name} ${figure(costOf(one) * 1e6, 1)} ns and ${figure(one.bytes)} B`);
      const garbage = bytesAllocatedBy(() => ours.playRound()) / TICKS_A_ROUND / size;
      return { ms: costOf(ours) * size, note: `${costs.join(", ")}; ${figure(garbage, 1)} B of garbage` };
    },
  };
}

function giveValues(sentries: Sentries, id: number, period: number, wobble: number): void {
  const hash = mix(id, period) >>> 0;
  sentries.set(id, hash % 20 === 0 ? 0 : 100, ((hash >>> 8) % 1000) + wobble);
}

function changeFew(sentries: Sentries, count: number, tick: number): void {
  for (let id = tick % 50; id < count; id += 50) giveValues(sentries, id, tick, 0);
}

/** As few get new values, and the distance of all others moves by a pixel. */
function changeAll(sentries: Sentries, count: number, tick: number): void {
  for (let id = 0; id < count; id++) giveValues(sentries, id, Math.floor((tick + id) / 50), tick % 2);
}

function readAll(sentries: Sentries, count: number): number {
  let sum = 0;
  for (let id = 0; id < count; id++) sum += sentries.get(id);
  return sum;
}

function spawned(params: MachineDefinition["params"], count: number) {
  const machine = defineMachine({ id: "holder", params });
  const [before, start] = [memory(), cpuNow()];
  const population = new Population(machine, { capacity: count });
  for (let id = 0; id < count; id++) population.spawn();
  const [ms, bytes] = [cpuNow() - start, memory() - before];
  assert.equal(population.size, count);
  return { ms, bytes };
}

const spawning: Case = {
  name: "spawn with an empty list and map",
  sizes: sizesFrom(10_000),
  unit: "instances",
  budgetMs: SECOND_MS,
  async measure(count) {
    const [full, bare] = [spawned({ list: { list: "number" }, bag: { map: "number" } }, count), spawned({}, count)];
    return { ms: full.ms, note: `each of the two takes ${figure((full.bytes - bare.bytes) / count / 2, 1)} B` };
  },
};

const step = (sentries: Sentries) => sentries.step();
const sentriesOf = (variant: Variant) => ({
  Tickstate: (count: number) => tickstate(count, variant),
  Yuka: (count: number) => yuka(count, variant),
  switch: (count: number) => byHand(count, variant),
});
const libraries = sentriesOf("plain");

export const engine: Group = {
  title: "the CPU of a tick, and then each library's time and memory for one instance. Their end states are equal",
  isIsolated: true,
  cases: [
    caseOf("step, 2% changed", { libraries: { ...libraries, XState: xstate }, untimed: changeFew, timed: step }),
    caseOf("step, all changed", { libraries: { ...libraries, XState: xstate }, untimed: changeAll, timed: step }),
    ...(["regions", "update", "guard"] as const).map((variant) =>
      caseOf(`step with ${variant}, all changed`, { libraries: sentriesOf(variant), untimed: changeAll, timed: step }),
    ),
    caseOf("set two params", { libraries, untimed: step, timed: changeAll }),
    caseOf("get", {
      libraries,
      untimed(sentries, count, tick) {
        changeFew(sentries, count, tick);
        sentries.step();
      },
      timed: readAll,
    }),
    caseOf<Fighters>("fire with two fields, and step", {
      libraries: { Tickstate: tickstateHits, Yuka: yukaHits, switch: hitsByHand, XState: xstateHits },
      timed(fighters, count, tick) {
        for (let id = 0; id < count; id++) fighters.fire(id, (mix(id, tick) >>> 8) % 1000, tick);
        fighters.step?.();
      },
    }),
    spawning,
  ],
};
