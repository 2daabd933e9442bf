// Crowds that are awake, each in turns with its peers: a plain loop, Detour's crowd, and with --release another checkout.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { describeHardware } from "../../hardware.js";
import { figure, formatTable } from "../../table.js";
import { compareWatched, WATCHED } from "./clients.js";
import { writeBattle, writeGuards, writeHealers, writeHorde, writeNear } from "./games.js";
import { type Guards, INTRUDERS } from "./guards.js";
import { writeProjectiles } from "./projectiles.js";
import type { Run } from "./run.js";
import { type Battle, PLAYERS } from "./scenes.js";

const ROOT = fileURLToPath(new URL("../../../..", import.meta.url));
const RUN = fileURLToPath(new URL("run.js", import.meta.url));
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { release: { type: "string" }, rounds: { type: "string", default: "3" } },
});
const release = values.release && resolve(values.release);
const scratch = mkdtempSync(join(tmpdir(), "tickstate-crowds-"));

/** By name, this build's run and then its peers'. */
type Runs = Record<string, Run | undefined>;

function onBoth(folder: string): Runs {
  return { "this build": { root: ROOT, folder }, release: release ? { root: release, folder } : undefined };
}

function battle(settings: Battle, more?: Runs): () => Runs {
  return () => ({ ...onBoth(writeBattle(scratch, settings)), "plain loop": { loop: settings }, ...more });
}

function guards(settings: Guards): () => Runs {
  return () => ({
    "this build": { root: ROOT, folder: writeGuards(scratch, settings), players: INTRUDERS },
    "plain loop": { guards: settings },
  });
}

const CROWDS: Record<string, () => Runs> = {
  "battle of 300": battle({ count: 300 }),
  "battle of 3,000": battle({ count: 3000 }, { "lazy loop": { loop: { count: 3000 }, isLazy: true } }),
  "battle of 30,000": battle({ count: 30_000 }),
  "from the side": battle({ count: 3000, world: "side" }),
  "8 teams of 6 kinds": battle({ count: 3000, teams: 8, kindsPerTeam: 6 }),
  "range 100": battle({ count: 3000, range: 100 }),
  "range 4,000, armies apart": battle({ count: 3000, range: 4000, layout: "apart" }),
  "all on one spot": battle({ count: 3000, layout: "heap" }),
  "horde of 5,000": () => ({
    "this build": { root: ROOT, folder: writeHorde(scratch, 5000, true), players: PLAYERS },
    Detour: { detour: 5000 },
  }),
  "5,000 guards, 512 tiles square": guards({ count: 5000, size: 512 }),
  "5,000 guards, 256 tiles square": guards({ count: 5000, size: 256 }),
  "5,000 guards, 128 tiles square": guards({ count: 5000, size: 128 }),
  "10,000 healers": () => ({
    "this build": { root: ROOT, folder: writeHealers(scratch, 10_000) },
    "plain loop": { healers: 10_000 },
  }),
  "5,000 projectiles among 3,000": () => ({
    "this build": { root: ROOT, folder: writeProjectiles(scratch, 3000) },
    "plain loop": { archers: 3000 },
  }),
  "near(48) for 10,000": () => ({
    ...onBoth(writeNear(scratch, 10_000, true)),
    "without the call": { root: ROOT, folder: writeNear(scratch, 10_000, false) },
  }),
};

const median = (numbers: number[]) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const time = (run: Run) => Number(execFileSync(process.execPath, [RUN, JSON.stringify(run)]));

console.log(describeHardware());
try {
  for (const [crowd, runsOf] of Object.entries(CROWDS)) {
    if (positionals.length > 0 && !positionals.some((word) => crowd.includes(word))) continue;
    const runs = Object.entries(runsOf()).filter((entry): entry is [string, Run] => entry[1] !== undefined);
    const rounds = Array.from({ length: Number(values.rounds) }, () => runs.map(([, run]) => time(run)));
    const rows = runs.map(([name], index) => [
      name,
      figure(median(rounds.map((round) => round[index])), 3),
      index === 0 ? "" : figure(median(rounds.map((round) => round[0] / round[index])), 3),
    ]);
    console.log(`\n${formatTable([[crowd, "CPU a tick, ms", "this build over it"], ...rows])}`);
  }
  for (const name of Object.keys(WATCHED)) {
    if (positionals.length > 0 && !positionals.some((word) => name.startsWith(word))) continue;
    console.log(
      `\n${formatTable(await compareWatched(name, scratch, { root: ROOT, release }, Number(values.rounds)))}`,
    );
  }
} finally {
  rmSync(scratch, { recursive: true });
}
