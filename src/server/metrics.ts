import { createHistogram } from "node:perf_hooks";
import { matchMaker } from "@colyseus/core";
import { Counter, Gauge, Histogram, Registry } from "prom-client";
import { log, withinLogBudget } from "./log.js";

/** Plain numbers, since they are added to on every tick and every send; Prometheus reads them when asked. */
export const totals = {
  ticks: 0,
  droppedTicks: 0,
  transitions: 0,
  npcSteps: 0,
  faults: 0,
  bytesSent: 0,
  bytesReceived: 0,
  stateFailures: 0,
  restoredRooms: 0,
  unrestoredRooms: 0,
  lostRooms: 0,
  npcs: 0,
  tickMs: 0,
};

export const status = { overloaded: false };

export const slowRooms = new Set<{ labels: { room: string; game: string }; tickMs: number }>();

export const registry = new Registry();
const registers = [registry];

for (const [key, name, help] of [
  ["droppedTicks", "dropped_ticks", "Ticks skipped because the process was too far behind."],
  ["transitions", "transitions", "Changes of state."],
  ["npcSteps", "npc_steps", "The NPCs that were awake in each tick, added up."],
  ["faults", "faults", "Entities frozen by an error or a loop."],
  ["bytesSent", "sent_bytes", "WebSocket payload sent."],
  ["bytesReceived", "received_bytes", "WebSocket payload received."],
  ["stateFailures", "state_failures", "Calls to the store of kept rooms that failed."],
  ["restoredRooms", "restored_rooms", "Rooms brought back from the store."],
  ["unrestoredRooms", "unrestored_rooms", "Saved rooms that were refused or set aside."],
  ["lostRooms", "lost_rooms", "Rooms that other processes took from this one."],
] as const) {
  new Counter({
    name: `tickstate_${name}_total`,
    help,
    registers,
    collect() {
      this.reset();
      this.inc(totals[key]);
    },
  });
}

for (const [name, help, read] of [
  ["rooms", "Open rooms.", () => matchMaker.stats.local.roomCount],
  ["clients", "Clients in rooms.", () => matchMaker.stats.local.ccu],
  ["npcs", "NPCs in all rooms.", () => totals.npcs],
  ["overloaded", "1 while newcomers are refused because ticks are being dropped.", () => Number(status.overloaded)],
] as const) {
  new Gauge({
    name: `tickstate_${name}`,
    help,
    registers,
    collect() {
      this.set(read());
    },
  });
}

new Gauge({
  name: "tickstate_slow_room_tick_seconds",
  help: "The mean tick of each room that cannot keep up.",
  labelNames: ["room", "game"],
  registers,
  collect() {
    this.reset();
    for (const { labels, tickMs } of slowRooms) this.set(labels, tickMs / 1000);
  },
});

const tickSeconds = new Histogram({
  name: "tickstate_tick_seconds",
  help: "Time that one room took over one tick, sync included.",
  buckets: [0.0005, 0.001, 0.002, 0.004, 0.008, 0.016, 0.033, 0.066, 0.133],
  registers,
});

const refusals = new Counter({
  name: "tickstate_refusals_total",
  help: "Requests and clients turned away.",
  labelNames: ["reason"],
  registers,
});

/** Counts and logs a refusal. `reason` becomes a metric's label, so it must never come from a client. Returns `message`, for the client. */
export function refusal(reason: string, message: string): string {
  refusals.inc({ reason });
  if (withinLogBudget()) log.warn({ reason }, "Refused: %s", message);
  return message;
}

/** What happened between two readings, in more detail than Prometheus buckets give; for load tests. */
export interface Stats {
  seconds: number;
  ticks: number;
  droppedTicks: number;
  transitions: number;
  faults: number;
  bytesSent: number;
  tickMs: { mean: number; p50: number; p99: number; max: number };
  /** The mean of each phase of a tick. */
  phaseMs: Record<string, number>;
  cpuMs: number;
  /** The heap and typed arrays, after a collection if node was started with --expose-gc. */
  memoryBytes: number;
  residentBytes: number;
  rooms: number;
  clients: number;
  npcs: number;
  /** NPCs whose machine or body was stepped in one tick of one room. Only a game's room counts them. */
  awakeNpcs?: { mean: number; peak: number };
}

const tickNanos = createHistogram();
const phaseTotals = new Map<string, number>();
let peakAwake: number | undefined;
let start = { totals: { ...totals }, at: performance.now(), cpu: process.cpuUsage() };

export function recordPhase(phase: string, ms: number): void {
  phaseTotals.set(phase, (phaseTotals.get(phase) ?? 0) + ms);
}

export function recordAwake(npcs: number): void {
  totals.npcSteps += npcs;
  peakAwake = Math.max(peakAwake ?? 0, npcs);
}

export function recordTick(ms: number): void {
  totals.ticks++;
  totals.tickMs += ms;
  tickSeconds.observe(ms / 1000);
  tickNanos.record(Math.max(1, Math.round(ms * 1e6)));
}

/** Everything since the last call. */
export function takeStats(collect: boolean): Stats {
  const since = (key: keyof typeof totals) => totals[key] - start.totals[key];
  const { user, system } = process.cpuUsage(start.cpu);
  const seconds = (performance.now() - start.at) / 1000;
  const ticks = since("ticks");
  const ms = (nanos: number) => (ticks > 0 ? nanos / 1e6 : 0);
  if (collect) {
    // Twice, because typed arrays are freed only by the collection after the one that finds them unreachable.
    globalThis.gc?.();
    globalThis.gc?.();
  }
  const { heapUsed, arrayBuffers, rss } = process.memoryUsage();
  const stats = {
    seconds,
    ticks,
    cpuMs: (user + system) / 1000,
    memoryBytes: heapUsed + arrayBuffers,
    residentBytes: rss,
    droppedTicks: since("droppedTicks"),
    transitions: since("transitions"),
    faults: since("faults"),
    bytesSent: since("bytesSent"),
    tickMs: {
      mean: ms(tickNanos.mean),
      p50: ms(tickNanos.percentile(50)),
      p99: ms(tickNanos.percentile(99)),
      max: ms(tickNanos.max),
    },
    phaseMs: Object.fromEntries([...phaseTotals].map(([phase, total]) => [phase, total / ticks])),
    rooms: matchMaker.stats.local.roomCount,
    clients: matchMaker.stats.local.ccu,
    npcs: totals.npcs,
    awakeNpcs: peakAwake === undefined ? undefined : { mean: since("npcSteps") / ticks, peak: peakAwake },
  };
  peakAwake = undefined;
  tickNanos.reset();
  phaseTotals.clear();
  start = { totals: { ...totals }, at: performance.now(), cpu: process.cpuUsage() };
  return stats;
}
