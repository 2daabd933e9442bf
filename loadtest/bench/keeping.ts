// What --state costs: the arena with it and without it at the same time, in many small rooms and in one large one.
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
/** Long enough for three snapshots of each room. */
const SECONDS = Number(process.argv[2] ?? 45);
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

const rows = [["", "Store", "CPU without", "CPU with", "Ratio", "Dropped without", "Dropped with"]];
for (const [index, load] of LOADS.entries()) {
  for (const [store, state] of [
    ["folder", join(folder, `${index}`)],
    ["Redis", await startRedis()],
  ]) {
    const results = await Promise.all([run(load, []), run(load, [`--state=${state}`])]);
    const [plain, kept] = results.map(({ server }) => server!);
    const shares = [plain, kept].map(({ cpuShare }) => `${figure(cpuShare * 100, 1)}%`);
    const dropped = [plain, kept].map(({ droppedTicks }) => figure(droppedTicks));
    rows.push([load.label, store, ...shares, figure(kept.cpuShare / plain.cpuShare, 2), ...dropped]);
  }
}
console.log(`${describeHardware()}\n\n${formatTable(rows)}`);
process.exit();
