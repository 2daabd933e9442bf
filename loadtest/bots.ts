// The process that the bots run in. Its parent tells it to join, then asks for a report after each stretch of play.
import { Client, type Room } from "@colyseus/sdk";
import { mix } from "../src/fsm/internal.js";
import { Bot, socketOf } from "./bot.js";

export interface BotOrder {
  url: string;
  game: string;
  rooms: number;
  clients: number;
  seed: number;
  /** Ask for the game as `attach` does, so that the bytes include what prediction needs. */
  predict: boolean;
  token?: string;
}

export interface BotReport {
  bytesPerClient: number;
  latencyMs: { p50: number; p99: number };
  inView: number;
  errors: string[];
  /** Of one core. */
  cpuShare: number;
  lateFrameShare: number;
}

const bots: Bot[] = [];
/** What has been counted since the last report. */
let period = newPeriod();

function newPeriod() {
  const counts = { bytes: 0, frames: 0, lateFrames: 0, inView: 0 };
  return { ...counts, errors: [] as string[], startedAt: performance.now(), cpu: process.cpuUsage() };
}

async function join({ url, game, rooms, clients, seed, predict, token }: BotOrder) {
  const client = new Client(url);
  if (token) client.auth.token = token;
  const enter = async (joining: Promise<Room>, index: number) => {
    const room = await joining;
    room.reconnection.enabled = false;
    room.onMessage("*", () => {});
    room.onError((code, message) => period.errors.push(`error ${code}: ${message}`));
    room.onLeave((code, reason) => period.errors.push(`disconnected (${code}) ${reason ?? ""}`.trim()));
    socketOf(room).addEventListener("message", ({ data }) => (period.bytes += data.byteLength));
    await new Promise((resolve) => room.onStateChange.once(resolve));
    if (predict) await room.request("game");
    bots.push(new Bot(room, mix(seed, index)));
    return room;
  };

  const start = performance.now();
  const opened = [await enter(client.create(game), 0)];
  const createMs = performance.now() - start;
  const { tickRate } = bots[0].state;
  // Each bot plays as soon as it has joined. If all started at once, the server's input queues would never empty.
  play(1000 / tickRate);
  for (let index = 1; index < clients; index++) {
    if (index < rooms) opened.push(await enter(client.create(game), index));
    else await enter(client.joinById(opened[index % rooms].roomId), index);
  }
  return { createMs, tickRate };
}

function play(tickMs: number): void {
  let due = performance.now();
  const loop = () => {
    const late = performance.now() - due;
    if (late > 1000) due = performance.now();
    for (const bot of bots) {
      bot.play();
      period.inView += bot.state.entities?.size ?? 0;
    }
    period.frames++;
    if (late > 2 * tickMs) period.lateFrames++;
    due += tickMs;
    setTimeout(loop, Math.max(1, due - performance.now()));
  };
  loop();
}

function report(): BotReport {
  const { bytes, frames, lateFrames, inView, errors, startedAt, cpu } = period;
  const ms = performance.now() - startedAt;
  const { user, system } = process.cpuUsage(cpu);
  const latencies = Float64Array.from(bots.flatMap((bot) => bot.latencies.splice(0))).sort();
  const percentile = (share: number) => latencies[Math.floor(latencies.length * share)] ?? NaN;
  const result = {
    bytesPerClient: bytes / bots.length / (ms / 1000),
    latencyMs: { p50: percentile(0.5), p99: percentile(0.99) },
    inView: inView / frames / bots.length,
    errors,
    cpuShare: (user + system) / 1000 / ms,
    lateFrameShare: lateFrames / frames,
  };
  period = newPeriod();
  return result;
}

// The schema decoder reports a corrupt patch only on the console.
console.warn = console.error = (message: unknown) => {
  if (period.errors.length < 1000) period.errors.push(String(message));
};
process.on("disconnect", () => process.exit());
process.on("message", async ({ order }: { order?: BotOrder }) => {
  const fail = (error: Error) => ({
    failure: `A bot could not join ${order!.game} at ${order!.url}: ${error.message.replace(/.*not defined/, "it hosts no such game. Name the game's folder.")}`,
  });
  process.send!(order ? await join(order).catch(fail) : report());
});
