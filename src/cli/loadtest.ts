import { accessSync, constants, existsSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import {
  type Budgets,
  describeHardware,
  fetchOutline,
  figure,
  findCapacity,
  formatTable,
  htmlReport,
  measure,
  missedBudgets,
  notesOf,
  remoteServer,
  type Result,
  rowsOf,
  startOwnServer,
  startServer,
} from "../../loadtest/index.js";
import { loadGame } from "../content/index.js";
import { rulesOfMap } from "../content/internal.js";
import { quote } from "../fsm/internal.js";
import { type GameData, kindsOf, MAX_NPCS } from "../world/internal.js";
import { ReportedFailure } from "./failure.js";
import { isFolder } from "./files.js";
import { defaultGames, shipped } from "./paths.js";

interface Options extends Budgets {
  npcs?: number[];
  map?: string;
  clients: number;
  rooms: number;
  seconds: number;
  warmup: number;
  seed: number;
  findMax?: boolean;
  /** Text is the game's folder, written after the flag. */
  baseline?: true | number[] | string;
  url?: string;
  server?: string;
  room?: string;
  bot?: string;
  json?: string;
  html?: string;
}

const BASELINE = "baseline";
const BASELINE_NOTE =
  "The baseline is a stock Colyseus room at the same tick and patch rates, which plays the arena as written by hand, " +
  "with a schema object for each entity and shot, and a view for each client.";
const BOT_FILES = ["bot.ts", "bot.js"];
const DEFAULT_NPCS = 1000;

export async function loadtest(given: string | undefined, options: Options): Promise<void> {
  if (typeof options.baseline === "string") {
    if (given !== undefined) throw new Error(`--baseline takes counts of NPCs, and not ${quote(options.baseline)}.`);
    return loadtest(options.baseline, { ...options, baseline: true });
  }
  checkOptions(given, options);
  const { clients, rooms, seconds, warmup, seed, url, server, room, map } = options;
  const folder = given ?? (await defaultGames())[0];
  const loaded = url || server ? undefined : await loadGame(folder);
  const data = loaded && (await rulesOfMap(loaded, map ?? loaded.data.mapName!, seed)).data;
  const game = room ?? data?.name ?? basename(resolve(folder));
  const hasMaps = url ? (await fetchOutline(url, game))?.hasMaps === true : (loaded?.maps?.size ?? 0) > 1;
  if (data && !hasMaps && clients > rooms * data.maxPlayers) {
    const needed = Math.ceil(clients / data.maxPlayers);
    throw new Error(`A room of ${data.name} seats ${data.maxPlayers}. For ${clients} clients, give --rooms ${needed}.`);
  }
  const isGame = !server && (!url || given !== undefined || room === undefined);
  const bot = options.bot ?? (isGame ? BOT_FILES.map((name) => join(folder, name)).find(existsSync) : undefined);
  // Several maps have the NPCs that were placed on them, unless a count is asked for.
  const setsNpcs = data !== undefined && (!hasMaps || options.npcs !== undefined || options.findMax);
  const counts = setsNpcs ? npcCounts(data, options) : [0];
  const results: Result[] = [];
  const notes: string[] = [];
  const missed: string[] = [];

  const startTarget = (npcs: number, isBaseline: boolean) => {
    if (url) return remoteServer(url, process.env.TICKSTATE_ADMIN_TOKEN);
    if (server) return startOwnServer(resolve(server));
    if (isBaseline) {
      const args = [npcs, data!.tickRate, data!.patchEvery].map(String);
      return startServer(shipped("dist/loadtest/baseline/server.js"), args);
    }
    return startServer(shipped("dist/src/cli/main.js"), [
      "serve",
      resolve(folder),
      "--port=0",
      ...(setsNpcs ? [`--npcs=${npcs}`] : []),
      ...(map === undefined ? [] : [`--map=${map}`]),
      `--seed=${seed}`,
      // Each traveller may hold a seat in two rooms.
      `--max-rooms=${hasMaps ? 2 * clients : rooms}`,
      // A run past capacity is measured, not turned away.
      "--overload-seconds=0",
    ]);
  };
  const run = async (npcs: number, isBaseline = false) => {
    const label = isBaseline ? BASELINE : game;
    const target = await startTarget(npcs, isBaseline);
    const plan = {
      label,
      game: label,
      clients,
      rooms,
      seconds,
      warmup,
      seed,
      predict: !isBaseline,
      hasMaps: hasMaps && !isBaseline,
      // A game's own bot knows nothing of the baseline's room.
      bot: isBaseline ? undefined : bot,
      token: data ? undefined : process.env.TICKSTATE_JOIN_TOKEN,
    };
    results.push(
      await measure(target, plan, (text) =>
        console.error(`${label}${setsNpcs ? `, ${figure(npcs)} NPCs` : ""}: ${text}`),
      ),
    );
    return results.at(-1)!;
  };
  /** Resolves to the answer of --find-max. Budgets are for the game, and not for the baseline. */
  const sweep = async (list: number[], isBaseline: boolean) => {
    const budgets = isBaseline ? {} : options;
    if (!options.findMax) {
      for (const npcs of list) {
        const result = await run(npcs, isBaseline);
        if (!isBaseline) missed.push(...missedBudgets(result, budgets));
      }
      return undefined;
    }
    const max = Math.floor(MAX_NPCS / rooms);
    const { npcs, note } = await findCapacity(list[0], max, (count) => run(count, isBaseline), budgets);
    (npcs === 0 && !isBaseline ? missed : notes).push(note);
    return npcs;
  };
  const maxNpcs = await sweep(counts, false);
  if (options.baseline) await sweep(options.baseline === true ? counts : options.baseline, true);

  notes.push(`Each run was measured for ${seconds} s after ${warmup} s of warm-up, with seed ${seed}.`);
  if (options.baseline) notes.push(BASELINE_NOTE);
  notes.push(...notesOf(results), ...missed);
  const hardware = describeHardware();
  console.log(`\n${hardware}\n\n${formatTable(rowsOf(results))}\n${notes.map((note) => `\n${note}`).join("")}`);
  if (options.json) writeFileSync(options.json, `${JSON.stringify({ hardware, results, maxNpcs, notes }, null, 2)}\n`);
  if (options.html) writeFileSync(options.html, htmlReport(results, notes, hardware));
  if (missed.length > 0) throw new ReportedFailure();
}

function checkOptions(folder: string | undefined, options: Options): void {
  const { url, server, room, bot, npcs, findMax, baseline, clients, rooms, json, html, budgetP99, budgetDropped } =
    options;
  if (options.map !== undefined && (url ?? server) !== undefined)
    throw new Error(
      "--map needs a server that loadtest starts for a game. Give --map to your tickstate serve instead.",
    );
  if (server !== undefined) {
    if (url !== undefined || folder !== undefined) throw new Error("--server cannot go with --url or a game folder.");
    if (room === undefined) throw new Error("--server needs --room, with the name that the server defines it by.");
    if (npcs || findMax || baseline)
      throw new Error("--npcs, --find-max and --baseline need a game folder, so they cannot go with --server.");
  } else if (room !== undefined && url === undefined) {
    throw new Error("--room goes with --server or --url. A game's room is named after its folder.");
  }
  for (const file of [server, bot])
    if (file !== undefined && (!existsSync(file) || isFolder(file))) throw new Error(`There is no file ${file}.`);
  if (clients < rooms)
    throw new Error(`${rooms} rooms need at least ${rooms} clients. --clients counts the bots of all rooms.`);
  if (url !== undefined) {
    if (!/^(http|ws)s?:\/\//.test(url) || !URL.canParse(url))
      throw new Error("--url takes an address such as http://127.0.0.1:2567.");
    if (npcs || findMax || baseline)
      throw new Error("--npcs, --find-max and --baseline start servers, so they cannot go with --url.");
    if ((budgetP99 ?? budgetDropped) !== undefined && !process.env.TICKSTATE_ADMIN_TOKEN) {
      throw new Error("A budget for the ticks of another server needs its admin token, in TICKSTATE_ADMIN_TOKEN.");
    }
  }
  // Checked first, so that a wrong path does not waste minutes of measuring.
  for (const file of [json, html]) if (file !== undefined) checkWritable(file);
  if (json && html && resolve(json) === resolve(html)) throw new Error("--json and --html name the same file.");
}

function checkWritable(file: string): void {
  if (isFolder(resolve(file)) || /[\\/]$/.test(file)) throw new Error(`${file} is a folder. Name a file in it.`);
  if (!isFolder(dirname(file))) throw new Error(`There is no folder ${dirname(file)} to write into.`);
  accessSync(existsSync(file) ? file : dirname(file), constants.W_OK);
}

/** NPCs are made in the mix of the game's spawns, so a game with none cannot be given any. */
function npcCounts({ name, kinds, spawns }: GameData, { npcs, findMax }: Options): number[] {
  if (kindsOf({ kinds }, "npc").some(([, npc]) => spawns.some(({ kind }) => kind === npc.name)))
    return npcs ?? [DEFAULT_NPCS];
  if (!findMax && !npcs?.some((count) => count > 0)) return [0];
  throw new Error(`${name} has no NPC spawn to multiply. Add one, or leave out ${findMax ? "--find-max" : "--npcs"}.`);
}
