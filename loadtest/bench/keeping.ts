// What keeping costs: the arena with no store and with each, in turns. The part `ticks` has many small rooms and one
// large one, and in `answers` the players also fire commands. It takes [rounds] [part].
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { connect } from "../../src/client/index.js";
import { startRedis } from "../cluster.js";
import { describeHardware } from "../hardware.js";
import { measure, type Result } from "../measure.js";
import { startServer } from "../processes.js";
import { figure, formatTable } from "../table.js";
import { type Answered, measureAnswers, writeShop } from "./answers.js";

const CLI = new URL("../../src/cli/main.js", import.meta.url);
const GAMES = ["arena", "dice"].map((name) => fileURLToPath(new URL(`../../../rooms/${name}`, import.meta.url)));
/** Long enough for two snapshots of each room. */
const SECONDS = 30;
const ROUNDS = Number(process.argv[2] ?? 3);
const LOADS = [
  { label: "40 rooms", rooms: 40, clients: 160, npcs: 200 },
  { label: "200,000 NPCs", rooms: 1, clients: 64, npcs: 200_000 },
];

const folder = mkdtempSync(join(tmpdir(), "tickstate-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

async function run({ npcs, ...load }: (typeof LOADS)[number], flags: string[]): Promise<Result> {
  const args = ["serve", ...GAMES, "--port=0", `--npcs=${npcs}`, "--seed=1", "--overload-seconds=0", ...flags];
  const server = await startServer(CLI, args);
  // Its dropped ticks are counted with the arena's.
  const neighbour = await connect(server.url, "dice");
  const plan = { ...load, game: "arena", seconds: SECONDS, warmup: 10, seed: 1, predict: true };
  const result = await measure(server, plan, () => {});
  await neighbour.leave();
  if (result.errors.length > 0) throw new Error(result.errors[0]);
  return result;
}

const STORES: Record<string, () => Promise<string[]>> = {
  none: async () => ["--no-state"],
  folder: async () => [`--state=${mkdtempSync(join(folder, "state-"))}`],
  Redis: async () => [`--state=${await startRedis()}`],
};

async function compareTicks(): Promise<string[][]> {
  const rows = [["", "Store", "CPU a tick, ms", "Against none", "Dropped ticks"]];
  for (const load of LOADS) {
    for (let round = 0; round < ROUNDS; round++) {
      let plain: number | undefined;
      for (const [store, flags] of Object.entries(STORES)) {
        const { cpuMsPerTick, droppedTicks } = (await run(load, await flags())).server!;
        plain ??= cpuMsPerTick!;
        rows.push([load.label, store, figure(cpuMsPerTick, 2), figure(cpuMsPerTick! / plain, 2), figure(droppedTicks)]);
      }
    }
  }
  return rows;
}

async function compareAnswers(): Promise<string[][]> {
  const args = ["serve", writeShop(GAMES[0], folder), "--port=0", "--npcs=200", "--seed=1", "--overload-seconds=0"];
  const rows = [
    ["Store", "CPU a tick, ms", "Against none", "Answers/s", "Median, ms", "Added", "Not kept", "Dropped ticks"],
  ];
  for (let round = 0; round < ROUNDS; round++) {
    let plain: Answered | undefined;
    for (const [store, flags] of Object.entries(STORES)) {
      const result = await measureAnswers(await startServer(CLI, [...args, ...(await flags())]), SECONDS);
      plain ??= result;
      rows.push([
        store,
        figure(result.cpuMsPerTick, 3),
        figure(result.cpuMsPerTick / plain.cpuMsPerTick, 2),
        figure(result.answersPerSecond),
        figure(result.medianMs, 1),
        figure(result.medianMs - plain.medianMs, 1),
        figure(result.doubtful),
        figure(result.droppedTicks),
      ]);
    }
  }
  return rows;
}

const PARTS = { ticks: compareTicks, answers: compareAnswers };
const [, , , asked] = process.argv;
if (asked !== undefined && !Object.hasOwn(PARTS, asked)) throw new Error("The parts are ticks and answers.");
console.log(describeHardware());
for (const [part, compare] of Object.entries(PARTS))
  if ((asked ?? part) === part) console.log(`\n${formatTable(await compare())}`);
process.exit();
