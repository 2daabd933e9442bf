// The process that the bots run in. Its parent tells it to join, then asks for a report after each stretch of play.
import type { Room } from "@colyseus/sdk";
import { Login, RoomJoiner } from "../src/client/joining.js";
import { botContext, type BotModule, loadBot, socketOf } from "./bot.js";
import { fetchOutline, gameBot, isGame, randomClass } from "./game-bot.js";
import { InputMeter } from "./input-meter.js";

/** How often bots step in a room that does not state its rate. */
const DEFAULT_RATE = 30;
const MAX_ERRORS = 1000;

export interface BotOptions {
  url: string;
  /** The name of the room. */
  game: string;
  /** A module; by default, the bot that plays any game. */
  bot?: string;
  rooms: number;
  clients: number;
  seed: number;
  /** Ask for a game as `attach` does, so that the bytes include what prediction needs. */
  predict: boolean;
  token?: string;
  /** Whether it is a game with several maps. */
  hasMaps?: boolean;
}

export interface Joined {
  createMs: number;
  tickRate?: number;
  /** Only a game counts its NPCs, transitions and faults. */
  isGame: boolean;
}

export interface BotReport {
  bytesPerClient: number;
  latencyMs: { p50?: number; p99?: number };
  inView?: number;
  /** How often a bot has followed its player to another room. */
  travels: number;
  errors: string[];
  /** The bots' CPU use, as a share of one core. */
  cpuShare: number;
  lateFrameShare: number;
}

/** By index. One that travels has no `step` until it has arrived. */
const bots: { room: Room; meter: InputMeter; step: unknown }[] = [];
/** What has been counted since the last report. */
let period = newPeriod();

function newPeriod() {
  const counts = { bytes: 0, frames: 0, lateFrames: 0, inView: 0, travels: 0 };
  return { ...counts, errors: [] as string[], startedAt: performance.now(), cpu: process.cpuUsage() };
}

function addError(error: unknown): void {
  if (period.errors.length < MAX_ERRORS) period.errors.push(String(error));
}

/** Records an error with its location in the bot's module, which its message alone would not give. */
function addThrown(error: unknown): void {
  addError(error instanceof Error ? error.stack!.split("\n", 2).join(" ").replace(/ +/g, " ") : error);
}

async function join(botOptions: BotOptions, module: BotModule | undefined): Promise<Joined> {
  const { url, game, rooms, clients, seed, predict, token, hasMaps } = botOptions;
  const classes = module ? [] : ((await fetchOutline(url, game))?.kinds ?? []);
  // Where players travel, a room closes behind the last of them, so the server chooses the rooms.
  const method = hasMaps ? "joinOrCreate" : "create";
  const enter = async (index: number, roomId?: string) => {
    const context = botContext(index, seed);
    const given = module?.joinOptions;
    const options = typeof given === "function" ? await given(context) : (given ?? randomClass(classes, context));
    const login = new Login();
    const joiner = new RoomJoiner(url, token || undefined, login, options);
    const follow = async (code: number, reason?: string) => {
      const { next } = login;
      login.next = undefined;
      if (!next) return addError(`disconnected (${code}) ${reason ?? ""}`.trim());
      bots[index].step = undefined;
      await begin(await joiner.follow(next, new AbortController().signal));
      period.travels++;
    };
    const begin = async (room: Room) => {
      room.onMessage("*", () => {});
      room.onError((code, message) => addError(`error ${code}: ${message}`));
      room.onLeave((code, reason) => follow(code, reason).catch(addThrown));
      socketOf(room).addEventListener("message", ({ data }) => (period.bytes += data.byteLength));
      // A room may have no state at all.
      if (room.serializerId === "schema") await new Promise((resolve) => room.onStateChange.once(resolve));
      if (!module && !isGame(room)) throw new Error("it is not a Tickstate game, so it needs --bot.");
      const info = predict && isGame(room) ? JSON.parse((await room.request("game")) as string) : undefined;
      const bot: (typeof bots)[number] = { room, meter: new InputMeter(room), step: undefined };
      bot.meter.latencies.push(...(bots[index]?.meter.latencies ?? []));
      bots[index] = bot;
      bot.step = module ? await module.default(room, context) : gameBot(room, context, info);
      return room;
    };
    return begin(await (roomId ? joiner.join("joinById", roomId) : joiner.join(method, game)));
  };

  const askedAt = performance.now();
  const opened = [await enter(0)];
  const createMs = performance.now() - askedAt;
  const [{ room, meter }] = bots;
  const tickRate: number | undefined = isGame(room) ? room.state.tickRate : meter.tickRate;
  // Each bot plays as soon as it has joined. If all started at once, the server's input queues would never empty.
  play(1000 / (tickRate ?? DEFAULT_RATE));
  for (let index = 1; index < clients; index++) {
    if (index < rooms || hasMaps) opened.push(await enter(index));
    else await enter(index, opened[index % rooms].roomId);
  }
  return { createMs, tickRate, isGame: isGame(room) };
}

function play(tickMs: number): void {
  let due = performance.now();
  const loop = () => {
    const late = performance.now() - due;
    if (late > 1000) due = performance.now();
    for (const { room, step } of bots) {
      try {
        if (typeof step === "function") step();
      } catch (error) {
        addThrown(error);
      }
      period.inView += room.state?.entities?.size ?? 0;
    }
    period.frames++;
    if (late > 2 * tickMs) period.lateFrames++;
    due += tickMs;
    setTimeout(loop, Math.max(1, due - performance.now()));
  };
  loop();
}

function report(): BotReport {
  const { bytes, frames, lateFrames, inView, travels, errors, startedAt, cpu } = period;
  const ms = performance.now() - startedAt;
  const { user, system } = process.cpuUsage(cpu);
  const latencies = Float64Array.from(bots.flatMap(({ meter }) => meter.latencies.splice(0))).sort();
  const percentile = (share: number) => latencies[Math.floor(latencies.length * share)];
  const result = {
    bytesPerClient: bytes / bots.length / (ms / 1000),
    latencyMs: { p50: percentile(0.5), p99: percentile(0.99) },
    inView: isGame(bots[0].room) ? inView / frames / bots.length : undefined,
    travels,
    errors,
    cpuShare: (user + system) / 1000 / ms,
    lateFrameShare: lateFrames / frames,
  };
  period = newPeriod();
  return result;
}

// The schema decoder reports a corrupt patch only on the console.
console.warn = console.error = addError;
process.on("uncaughtException", addThrown);
process.on("disconnect", () => process.exit());
process.on("message", async ({ botOptions }: { botOptions?: BotOptions }) => {
  process.send!(botOptions ? await start(botOptions).catch((error: Error) => ({ failure: error.message })) : report());
});

async function start(botOptions: BotOptions): Promise<Joined> {
  const module = botOptions.bot === undefined ? undefined : await loadBot(botOptions.bot);
  return join(botOptions, module).catch((error: Error) => {
    const cause = String(error.message ?? error).replace(
      /^The server has no game .*/,
      "it hosts no such game or room. Name the game's folder, or give --room.",
    );
    throw new Error(`A bot could not join ${botOptions.game} at ${botOptions.url}: ${cause}`);
  });
}
