// Crowds with real clients. The server and the clients each have a process, and meet on loopback.
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { measure, type Result } from "../../measure.js";
import { startServer } from "../../processes.js";
import { figure } from "../../table.js";
import { writeBattle, writeHorde } from "./games.js";

interface Watched {
  write(parent: string): string;
  clients: number;
  /** Whether an earlier release can play it too. */
  isOnRelease: boolean;
}

/** With its margin, it holds about 500 of a battle. */
const VIEW = { width: 1100, height: 860 };
const BLIND = { width: 1, height: 1 };

function withView(folder: string, view: typeof VIEW): string {
  const file = join(folder, "room.json");
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), view }));
  return folder;
}

function battle(clients: number, view: typeof VIEW): Watched {
  return { write: (parent) => withView(writeBattle(parent, { count: 3000 }), view), clients, isOnRelease: true };
}

function horde(clients: number, view: typeof VIEW): Watched {
  return { write: (parent) => withView(writeHorde(parent, 5000, true), view), clients, isOnRelease: false };
}

/** Clients that see nothing show what the world costs alone. */
export const WATCHED: Record<string, Watched> = {
  "clients: 1 blind, battle": battle(1, BLIND),
  "clients: 1, battle": battle(1, VIEW),
  "clients: 8, battle": battle(8, VIEW),
  "clients: 8 blind, horde": horde(8, BLIND),
  "clients: 1, horde": horde(1, VIEW),
  "clients: 8, horde": horde(8, VIEW),
};

/** `root` is a built checkout of Tickstate. Its server is played by this build's bots. */
async function watch(root: string, folder: string, clients: number): Promise<Result> {
  const flags = ["--port=0", "--seed=1", "--overload-seconds=0"];
  const server = await startServer(join(root, "dist/src/cli/main.js"), ["serve", folder, ...flags]);
  const plan = { label: "", game: basename(folder), clients, rooms: 1, seed: 1, predict: true, warmup: 4, seconds: 4 };
  const result = await measure(server, plan, () => {});
  if (result.errors.length > 0) throw new Error(result.errors[0]);
  return result;
}

/** A slow server sends fewer patches in a second, so its bytes are given as they would be at the full rate. */
function bytesAtFullRate({ bytesPerClient, tickRate, server }: Result): number {
  const ticksPerSecond = (1000 * server!.cpuShare) / server!.cpuMsPerTick!;
  return (bytesPerClient * tickRate!) / ticksPerSecond;
}

const COLUMNS: [heading: string, read: (result: Result) => number, digits: number][] = [
  ["in a view", ({ inView }) => inView!, 0],
  ["CPU a tick, ms", ({ server }) => server!.cpuMsPerTick!, 2],
  ["views and send, ms", ({ server }) => server!.phaseMs!.views + server!.phaseMs!.send, 2],
  ["kB/s a client", (result) => bytesAtFullRate(result) / 1000, 1],
];

/** Measures the builds in turns, and returns a table of medians. */
export async function compareWatched(
  name: string,
  parent: string,
  roots: { root: string; release?: string },
  rounds: number,
): Promise<string[][]> {
  const { write, clients, isOnRelease } = WATCHED[name];
  const folder = write(parent);
  const builds = [{ label: "this build", root: roots.root, results: [] as Result[] }];
  if (roots.release && isOnRelease) builds.push({ label: "release", root: roots.release, results: [] });
  for (let round = 0; round < rounds; round++)
    for (const { root, results } of builds) results.push(await watch(root, folder, clients));
  const rows = builds.map(({ label, results }) => [
    label,
    ...COLUMNS.map(([, read, digits]) => figure(results.map(read).sort((a, b) => a - b)[rounds >> 1], digits)),
  ]);
  return [[name, ...COLUMNS.map(([heading]) => heading)], ...rows];
}
