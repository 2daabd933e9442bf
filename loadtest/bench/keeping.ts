// What --state costs: the arena without it and with each store, in turns, in many small rooms and in one large one.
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
  none: async () => [],
  folder: async () => [`--state=${mkdtempSync(join(folder, "state-"))}`],
  Redis: async () => [`--state=${await startRedis()}`],
};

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
console.log(`${describeHardware()}\n\n${formatTable(rows)}`);
process.exit();
