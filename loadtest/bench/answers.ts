// Plays rooms whose players move and fire commands, and measures the server's CPU and the time to each answer.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Client, type Room } from "@colyseus/sdk";
import { botContext } from "../bot.js";
import { gameBot } from "../game-bot.js";
import type { Target } from "../processes.js";

const ROOMS = 30;
const PLAYERS_PER_ROOM = 4;
const COMMANDS_PER_SECOND = 5;
/** In small rooms V8 takes this long to optimise what they run. */
const WARMUP_SECONDS = 25;

export interface Answered {
  cpuMsPerTick: number;
  droppedTicks: number;
  answersPerSecond: number;
  medianMs: number;
  /** Answers that were errors, or said that they may not be kept. */
  doubtful: number;
}

/** Writes a copy of the arena whose match counts the command `buy`, and gives its folder. */
export function writeShop(arena: string, parent: string): string {
  const folder = join(parent, "shop");
  cpSync(arena, folder, { recursive: true });
  const open = { transitions: [{ on: "buy", do: [{ set: { sold: "sold + buy.amount" } }] }] };
  const match = { id: "match", params: { sold: 0 }, triggers: [{ buy: { amount: 1 } }], states: { open } };
  writeFileSync(join(folder, "match.json"), JSON.stringify(match));
  const room = readFileSync(join(folder, "room.yaml"), "utf8");
  writeFileSync(join(folder, "room.yaml"), `${room}\nmatch: match.json\ncommands: [buy]\n`);
  return folder;
}

/** Stops the server when it is done. */
export async function measureAnswers(server: Target, seconds: number): Promise<Answered> {
  const client = new Client(server.url);
  const rooms: Room[] = [];
  const timers: NodeJS.Timeout[] = [];
  let times: number[] = [];
  let doubtful = 0;
  const buy = async (room: Room) => {
    const sentAt = performance.now();
    const answer = await room.request("fire", { name: "buy" }).catch((error: unknown) => ({ error }));
    const { error, kept } = answer as { error?: unknown; kept?: boolean };
    if (error || kept === false) doubtful++;
    times.push(performance.now() - sentAt);
  };
  const keepBuying = async (room: Room) => {
    while (room.connection.isOpen) {
      void buy(room);
      // At a fixed interval, each player would always meet the same moment of its room's tick.
      await delay(((0.5 + Math.random()) * 1000) / COMMANDS_PER_SECOND);
    }
  };

  for (let index = 0; index < ROOMS * PLAYERS_PER_ROOM; index++) {
    const room = await (index < ROOMS ? client.create("shop") : client.joinById(rooms[index % ROOMS].roomId));
    room.reconnection.enabled = false;
    await new Promise((resolve) => room.onStateChange.once(resolve));
    const info = JSON.parse((await room.request("game")) as string);
    rooms.push(room);
    timers.push(setInterval(gameBot(room, botContext(index, 1), info), 1000 / info.tickRate));
    void keepBuying(room);
  }
  await delay(WARMUP_SECONDS * 1000);
  await server.stats();
  [times, doubtful] = [[], 0];
  await delay(seconds * 1000);
  const stats = (await server.stats())!;
  const result = {
    cpuMsPerTick: stats.cpuMs / stats.ticks,
    droppedTicks: stats.droppedTicks,
    answersPerSecond: times.length / stats.seconds,
    medianMs: Float64Array.from(times).sort()[times.length >> 1],
    doubtful,
  };
  timers.forEach(clearInterval);
  await server.stop();
  return result;
}
