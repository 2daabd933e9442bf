import { setTimeout as delay } from "node:timers/promises";
import type { Stats } from "../src/server/internal.js";
import type { BotOptions, BotReport, Joined } from "./bots.js";
import { Child, type Target } from "./processes.js";

export interface Plan extends Omit<BotOptions, "url"> {
  label: string;
  seconds: number;
  warmup: number;
}

export interface Result extends Omit<BotReport, "cpuShare" | "lateFrameShare"> {
  label: string;
  /** NPCs in each room. */
  npcs?: number;
  clients: number;
  rooms: number;
  seconds: number;
  tickRate?: number;
  /** The time from asking for the first room to being in it. */
  createMs: number;
  /** If the bots fell behind, the figures understate what the server holds, and the latency is partly their own. */
  botsWereTheLimit: boolean;
  botCpuShare: number;
  /** Absent for a server that gives no figures. */
  server?: ServerFigures;
}

/** A figure that the server cannot give is absent. Ticks are timed by `runTicks`. */
interface ServerFigures extends Partial<Pick<Stats, "tickMs" | "phaseMs" | "droppedTicks" | "faults" | "awakeNpcs">> {
  /** The CPU time of all the process's threads, divided by the ticks of all rooms. */
  cpuMsPerTick?: number;
  cpuShare: number;
  transitionsPerSecond?: number;
  /** What the rooms, their clients and their NPCs added to the idle server. */
  memoryBytes: number;
  residentBytes: number;
}

/** One run: bots join, play for the warm-up, and then play while being measured. */
export async function measure(target: Target, plan: Plan, progress: (text: string) => void): Promise<Result> {
  const { label, clients, rooms, seconds } = plan;
  const bots = new Child(new URL("./bots.js", import.meta.url));
  try {
    const idle = await target.stats(true);
    progress("joining");
    const { createMs, tickRate, isGame } = await bots.ask<Joined>("createMs", {
      botOptions: { ...plan, url: target.url },
    });
    progress("warming up");
    await delay(plan.warmup * 1000);
    const [warm] = await Promise.all([bots.ask<BotReport>("errors", {}), target.stats()]);
    for (let left = seconds; left > 0; left -= 5) {
      progress(`measuring, ${Math.ceil(left)} s left`);
      await delay(Math.min(5, left) * 1000);
    }
    const { cpuShare, lateFrameShare, errors, ...seen } = await bots.ask<BotReport>("errors", {});
    const stats = await target.stats(true);
    return {
      label,
      clients,
      rooms: plan.hasMaps && stats ? stats.rooms : rooms,
      seconds,
      tickRate,
      createMs,
      ...seen,
      errors: [...warm.errors, ...errors, ...(target.lastError?.() ? [target.lastError()!] : [])],
      npcs: stats && (isGame || stats.npcs > 0) ? Math.round(stats.npcs / stats.rooms) : undefined,
      botsWereTheLimit: cpuShare > 0.9 || lateFrameShare > 0.05,
      botCpuShare: cpuShare,
      server: stats && serverFigures(stats, idle!, isGame),
    };
  } finally {
    await bots.stop();
    await target.stop();
  }
}

function serverFigures(stats: Stats, idle: Stats, isGame: boolean): ServerFigures {
  const { ticks, tickMs, phaseMs, droppedTicks, faults, cpuMs, seconds, transitions, awakeNpcs } = stats;
  return {
    ...(ticks > 0 && { tickMs, phaseMs, droppedTicks, cpuMsPerTick: cpuMs / ticks }),
    ...(isGame && { faults, awakeNpcs, transitionsPerSecond: transitions / seconds }),
    cpuShare: cpuMs / 1000 / seconds,
    memoryBytes: stats.memoryBytes - idle.memoryBytes,
    residentBytes: stats.residentBytes,
  };
}
