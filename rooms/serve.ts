import { accessSync, constants, mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { defineGameRoom } from "./game-room.js";
import type { HostedGame, RoomSettings } from "./hosted-game.js";
import { type Game, loadGame } from "../src/content/index.js";
import { roomNameMistake, saveTuning } from "../src/content/internal.js";
import { formatProblem, quote, withStop } from "../src/fsm/internal.js";
import { keepRecordingsWithin, watchGame, withGameRoutes } from "../src/game/index.js";
import { mountInspector } from "../src/inspect/index.js";
import {
  chooseAdminToken,
  host,
  type HostOptions,
  isEveryAddress,
  lanHosts,
  log,
  ownHost,
  tokenFragment,
  withLanRoute,
} from "../src/server/internal.js";
import { pastLimit, STATE_FOLDER } from "../src/server/limits.js";

type ServeOptions = HostOptions &
  Omit<RoomSettings, "adminToken" | "state"> & {
    state?: string | false;
    host: string;
    watch?: boolean;
    drainSeconds: number;
    logLevel: string;
    maxRecordBytes?: number;
  };

export async function serve(folders: string[], options: ServeOptions): Promise<void> {
  log.level = options.logLevel;
  checkOptions(options);
  const state = chooseState(options);
  const adminToken = chooseAdminToken();

  const games = new Map<string, HostedGame>();
  for (const folder of folders) {
    const game = await loadGame(folder);
    const { name } = game.data;
    if (games.has(name))
      throw new Error(`Two folders are named ${quote(name)}, and rooms are named after them. Rename one.`);
    const mistake = roomNameMistake(name);
    if (mistake) throw new Error(`${mistake.message} ${mistake.remedy}`);
    for (const warning of game.warnings) log.warn("%s", formatProblem(warning));
    games.set(name, {
      rules: game,
      problems: [],
      warnings: game.warnings.map(formatProblem),
      path: "",
      sessions: new Set(),
      saveTuning: options.watch ? (kind, values) => saveTuning(folder, kind, values, rulesIn(games)) : undefined,
    });
    if (options.watch) await reloadOnChange(folder, game, games.get(name)!);
  }

  const { port, drain, server } = await host(
    {},
    {
      ...options,
      adminToken,
      jwtSecret: process.env.TICKSTATE_JWT_SECRET,
      publicAddress: options.publicAddress?.replace(/^\w+:\/\/|\/$/g, ""),
      page: fileURLToPath(new URL("../page", import.meta.url)),
      games: [...games.keys()],
      routes: (next) => withGameRoutes(withLanRoute(next, options.host), games),
      async beforeListen(server) {
        for (const [name, game] of games)
          await defineGameRoom(server, name, game, { ...options, adminToken, state }).catch(adviseOnState);
      },
    },
  );

  await mountInspector(server);
  if (options.maxRecordBytes !== undefined) void keepRecordingsWithin(options.record!, options.maxRecordBytes);

  let stopping = false;
  const stop = async (seconds: number) => {
    stopping = true;
    log.info({ seconds }, "Draining.");
    // Rooms that were not saved have been logged.
    await drain(seconds).catch(() => process.exit(1));
    process.exit(0);
  };
  process.on("SIGTERM", () => stop(options.drainSeconds));
  // PM2 and some platforms stop a process with SIGINT. A second one is someone at a terminal who will not wait.
  process.on("SIGINT", () => stop(stopping ? 0 : options.drainSeconds));
  // A load test that dies must not leave its server behind.
  process.on("disconnect", () => stop(0));

  printAddresses([...games.keys()], options.host, port, adminToken);
  process.send?.({ port });
  // For PM2's wait_ready.
  process.send?.("ready");
}

/** Where rooms are kept, if they are. */
function chooseState({ state, redis, reconnectSeconds }: ServeOptions): string | undefined {
  if (state === false) return undefined;
  if (reconnectSeconds > 0) return state ?? redis ?? resolve(STATE_FOLDER);
  if (state === undefined) return undefined;
  throw new Error("--state needs --reconnect-seconds above 0, or a restored room would have nobody to wait for.");
}

function adviseOnState(error: Error): never {
  if (!(error.cause as NodeJS.ErrnoException | undefined)?.path) throw error;
  throw new Error(`${withStop(error.message)} Give --state a folder that can be written, or add --no-state.`, {
    cause: error,
  });
}

/** The rules of new rooms, and of each running room. */
function rulesIn(games: Map<string, HostedGame>): HostedGame["rules"][] {
  return [...games.values()].flatMap((game) => [game, ...game.sessions].map(({ rules }) => rules));
}

function printAddresses(games: string[], host: string, port: number, adminToken: string): void {
  const url = `http://${ownHost(host)}:${port}/`;
  const token = tokenFragment(adminToken);
  const friends = lanHosts(host).map((name) => `http://${name}:${port}/`);
  console.log(`Tickstate is hosting ${games.join(", ")}.`);
  console.log(`  Play:                     ${url}`);
  console.log(`  Play and inspect (admin): ${url}${token}`);
  console.log(`  Watch any room (admin):   ${url}inspector${token}`);
  if (friends.length > 0) console.log(`A friend on the same network can join at ${friends.join(" or ")}`);
  else if (isEveryAddress(host))
    console.log("No address of this machine on a network was found, so there is none to give a friend.");
  else console.log("Only this machine can connect. To let a friend on the same network join, add --host 0.0.0.0.");
}

function checkOptions(options: ServeOptions): void {
  const { origins = [], redis, record, maxRecordBytes, npcs = 0, maxNpcs } = options;
  for (const origin of origins) {
    if (origin !== "*" && !(URL.canParse(origin) && new URL(origin).host))
      throw new Error(`--origins has ${quote(origin)}. Give origins such as https://game.example, or *.`);
  }
  // The URL may hold a password, so it is not repeated.
  if (redis && !(/^rediss?:\/\//.test(redis) && URL.canParse(redis)))
    throw new Error("--redis takes a URL such as redis://127.0.0.1:6379.");
  if (npcs > maxNpcs) throw new Error(`--npcs is ${npcs}. ${pastLimit("maxNpcs", maxNpcs)}`);
  if (record === undefined && maxRecordBytes !== undefined) throw new Error("--max-record-bytes needs --record.");
  if (record === undefined) return;
  try {
    mkdirSync(record, { recursive: true });
    accessSync(record, constants.W_OK);
  } catch (error) {
    throw new Error(`Cannot record into ${record}: ${(error as Error).message}`, { cause: error });
  }
}

function reloadOnChange(folder: string, first: Game, hosted: HostedGame): Promise<void> {
  const game = first.data.name;
  const onError = (error: Error) => {
    hosted.problems = error.message.split("\n");
    for (const problem of hosted.problems) log.error({ game }, "Not reloaded: %s", problem);
  };
  const onLoad = async (loaded: Game) => {
    const warnings = loaded.warnings.map(formatProblem);
    hosted.rules = loaded;
    hosted.problems = [];
    hosted.warnings = warnings;
    for (const warning of warnings) log.warn("%s", warning);
    // One room at a time, so that the others keep ticking.
    for (const session of [...hosted.sessions]) {
      await session.redefine(hosted.rules).catch(onError);
      await nextTurn();
    }
    const isAnyOutdated = [...hosted.sessions].some(({ isOutdated }) => isOutdated);
    log.info({ game }, isAnyOutdated ? "Reloaded. The map and settings reach new rooms only." : "Reloaded.");
  };
  return watchGame(folder, first, { onLoad, onError });
}
