// Rooms of three shapes with real clients, each in turns with its peers: the baseline, and with --release another checkout.
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { describeHardware } from "../hardware.js";
import { measure, type Result } from "../measure.js";
import { startServer } from "../processes.js";
import { figure, formatTable } from "../table.js";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const BASELINE = new URL("../baseline/server.js", import.meta.url);

/** The arena's rates. */
const [TICK_RATE, PATCH_EVERY] = [30, 2];

interface Load {
  npcs: number;
  rooms: number;
  clients: number;
}

const crowd: Load = { npcs: 200, rooms: 1, clients: 128 };
const small: Load = { npcs: 200, rooms: 30, clients: 120 };
const SHAPES: Record<string, { arena: Load; baseline: Load }> = {
  million: {
    arena: { npcs: 1_000_000, rooms: 1, clients: 256 },
    baseline: { npcs: 20_000, rooms: 1, clients: 64 },
  },
  crowd: { arena: crowd, baseline: crowd },
  small: { arena: small, baseline: small },
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    release: { type: "string" },
    rounds: { type: "string", default: "3" },
    seconds: { type: "string", default: "15" },
    // After 12 s, V8 was still compiling the code of a crowd's tick.
    warmup: { type: "string", default: "25" },
  },
});
const [rounds, seconds, warmup] = [values.rounds, values.seconds, values.warmup].map(Number);
const names = positionals.length > 0 ? positionals : Object.keys(SHAPES);
if (names.some((name) => !Object.hasOwn(SHAPES, name)))
  throw new Error(`Name any of ${Object.keys(SHAPES).join(", ")}.`);
if (!(rounds >= 1 && seconds >= 1 && warmup >= 1))
  throw new Error("--rounds, --seconds and --warmup take a number of 1 or more.");

/** `checkout` is a built copy of this project, or undefined for the baseline. */
async function run(checkout: string | undefined, { npcs, ...load }: Load): Promise<Result> {
  const flags = ["--port=0", `--npcs=${npcs}`, "--seed=1"];
  // A run past capacity is measured, not turned away.
  const env = { TICKSTATE_OVERLOAD_SECONDS: "0" };
  const server = await (checkout === undefined
    ? startServer(BASELINE, [npcs, TICK_RATE, PATCH_EVERY].map(String))
    : startServer(join(checkout, "dist/src/cli/main.js"), ["serve", join(checkout, "rooms/arena"), ...flags], env));
  const game = checkout === undefined ? "baseline" : "arena";
  const plan = { ...load, label: game, game, seconds, warmup, seed: 1, predict: checkout !== undefined };
  const result = await measure(server, plan, () => {});
  if (result.errors.length > 0) console.error(`${checkout ?? game}: ${result.errors[0]}`);
  return result;
}

function median(figures: number[]): number {
  return figures.toSorted((a, b) => a - b)[(figures.length - 1) >> 1];
}

console.log(describeHardware());
for (const name of names) {
  const { arena, baseline } = SHAPES[name];
  const peers: [label: string, checkout: string | undefined, load: Load][] = [
    ["this build", ROOT, arena],
    ["baseline", undefined, baseline],
  ];
  if (values.release) peers.push(["release", resolve(values.release), arena]);
  const runs = peers.map((): Result[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, [, checkout, load]] of peers.entries()) runs[index].push(await run(checkout, load));
  }

  const cpuOf = ({ server }: Result) => server!.cpuMsPerTick!;
  const bytesOf = ({ bytesPerClient }: Result) => bytesPerClient;
  const row = (label: string, digits: number, read: (result: Result, round: number) => number) => [
    label,
    ...runs.map((results) => figure(median(results.map(read)), digits)),
  ];
  const ratios = (read: (result: Result) => number) => [
    "Over this build's, in each round",
    ...runs.map((results) => results.map((result, round) => figure(read(result) / read(runs[0][round]), 2)).join(" ")),
  ];
  const rows = [
    [`${name}, median of ${rounds}`, ...peers.map(([label]) => label)],
    row("CPU a tick, ms", 2, cpuOf),
    ratios(cpuOf),
    row("Bytes a second a client", 0, bytesOf),
    ratios(bytesOf),
    row("Entities in a view", 0, ({ inView }) => inView!),
    row("Tick p99, ms", 1, ({ server }) => server!.tickMs!.p99),
    row("Dropped ticks", 0, ({ server }) => server!.droppedTicks!),
    row("Bots' CPU, % of a core", 0, ({ botCpuShare }) => botCpuShare * 100),
  ];
  console.log(`\n${formatTable(rows)}`);
}
