import { writeFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import {
  describeHardware,
  figure,
  findMax,
  formatTable,
  holdsTickRate,
  htmlReport,
  measure,
  notesOf,
  remoteServer,
  type Result,
  rowsOf,
  startServer,
} from "../../loadtest/index.js";
import { loadGame } from "../content/index.js";
import { MAX_NPCS } from "../world/internal.js";
import { isFolder } from "./files.js";
import { defaultGame, shipped } from "./paths.js";

interface Options {
  npcs?: number[];
  clients: number;
  rooms: number;
  seconds: number;
  warmup: number;
  seed: number;
  findMax?: boolean;
  baseline?: true | number[];
  url?: string;
  json?: string;
  html?: string;
  budgetP99?: number;
  budgetBytes?: number;
  budgetDropped?: number;
}

const BASELINE = "baseline";

export async function loadtest(folder = defaultGame(), options: Options): Promise<void> {
  checkOptions(options);
  const { clients, rooms, seconds, warmup, seed, url, npcs: counts = [1000] } = options;
  const game = url ? basename(resolve(folder)) : (await loadGame(folder)).data.name;
  const results: Result[] = [];
  const notes: string[] = [];

  const run = async (npcs: number, isBaseline = false) => {
    const label = isBaseline ? BASELINE : game;
    const target = url
      ? remoteServer(url, process.env.TICKSTATE_ADMIN_TOKEN)
      : isBaseline
        ? await startServer(shipped("dist/loadtest/baseline/server.js"), [String(npcs)])
        : await startServer(shipped("dist/src/cli/main.js"), [
            "serve",
            resolve(folder),
            "--port=0",
            `--npcs=${npcs}`,
            `--seed=${seed}`,
            `--max-rooms=${rooms}`,
          ]);
    const plan = {
      label,
      game: label,
      clients,
      rooms,
      seconds,
      warmup,
      seed,
      predict: !isBaseline,
      token: url && process.env.TICKSTATE_JOIN_TOKEN,
    };
    results.push(
      await measure(target, plan, (text) => console.error(`${label}${url ? "" : `, ${figure(npcs)} NPCs`}: ${text}`)),
    );
    return results.at(-1)!;
  };
  const sweep = async (list: number[], isBaseline: boolean) => {
    if (!options.findMax) {
      for (const npcs of list) await run(npcs, isBaseline);
      return undefined;
    }
    const most = await findMax(list[0], Math.floor(MAX_NPCS / rooms), async (npcs) =>
      holdsTickRate(await run(npcs, isBaseline)),
    );
    notes.push(
      `${isBaseline ? BASELINE : game} holds ${figure(most)} NPCs a room: the most found with the p99 tick inside its interval and none dropped.`,
    );
    return most;
  };
  const maxNpcs = await sweep(counts, false);
  const missed = missedBudgets(options.findMax ? results.filter(({ npcs }) => npcs === maxNpcs) : results, options);
  if (maxNpcs === 0) missed.push("No count of NPCs held the tick rate.");
  if (options.baseline) await sweep(options.baseline === true ? counts : options.baseline, true);

  notes.push(...notesOf(results), ...missed);
  const hardware = describeHardware();
  console.log(`\n${hardware}\n\n${formatTable(rowsOf(results))}\n${notes.map((note) => `\n${note}`).join("")}`);
  if (options.json) writeFileSync(options.json, `${JSON.stringify({ hardware, results, maxNpcs, notes }, null, 2)}\n`);
  if (options.html) writeFileSync(options.html, htmlReport(results, notes, hardware));
  if (missed.length > 0) process.exitCode = 1;
}

function checkOptions({
  url,
  npcs,
  findMax,
  baseline,
  clients,
  rooms,
  json,
  html,
  budgetP99,
  budgetDropped,
}: Options): void {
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
  for (const file of [json, html])
    if (file && !isFolder(dirname(file))) throw new Error(`There is no folder ${dirname(file)} to write into.`);
}

function missedBudgets(results: Result[], { budgetP99, budgetBytes, budgetDropped }: Options): string[] {
  return results.flatMap(({ npcs, server, bytesPerClient, errors }) => {
    const budgets = [
      ["the p99 tick, in ms,", server?.tickMs.p99, budgetP99],
      ["bytes a second a client", bytesPerClient, budgetBytes],
      ["dropped ticks", server?.droppedTicks, budgetDropped],
    ] as const;
    const failures = errors.length + (server?.faults ?? 0) > 0 ? [`The run at ${figure(npcs)} NPCs had errors.`] : [];
    return budgets
      .filter(([, actual, budget]) => actual !== undefined && budget !== undefined && actual > budget)
      .map(
        ([name, actual, budget]) =>
          `Budget missed at ${figure(npcs)} NPCs: ${name} came to ${Number(actual!.toFixed(2))}, over ${budget}.`,
      )
      .concat(failures);
  });
}
