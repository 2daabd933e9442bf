import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { loadGame } from "../../../src/content/index.js";
import { record } from "../record.js";
import { CLI, newFolder, writeCharacters, writeFiles } from "../support.js";
import { assertCovered, bySize, type Case, type Group, SECOND_MS, sizesFrom } from "./case.js";
import { GAME, writeGame } from "./game.js";
import { ringController, ringMachine } from "./rings.js";

const REALM = fileURLToPath(new URL("../../../../rooms/realm", import.meta.url));
const REPORT_CPU = new URL("./report-cpu.js", import.meta.url).href;
const [RECORDED_SECONDS, EXPLORED_STEPS] = [10, 600];
const HOSTING = /Tickstate is hosting/;
/** Filling the largest game takes its first tick. */
const INDEXED = /Indexed ticks (0 to 300|1 to 301)\. Every hash matches/;
/** A server that never prints its proof would run for good. */
const TIME_LIMIT_MS = 120_000;

/** The arguments, and what the command must print. */
type Run = [args: string[], proof: RegExp];

/** A server is stopped as soon as it has printed that. */
async function cpuOfCommand([args, proof]: Run): Promise<number> {
  const child = spawn(process.execPath, ["--import", REPORT_CPU, fileURLToPath(CLI), ...args], {
    cwd: newFolder(),
    timeout: TIME_LIMIT_MS,
    stdio: ["ignore", "pipe", "pipe", "pipe"],
  });
  let output = "";
  child.stdout!.on("data", (chunk) => {
    output += chunk;
    if ([HOSTING, INDEXED].includes(proof) && !child.killed && proof.test(output)) child.kill();
  });
  const [cpu, errors] = await Promise.all([
    text(child.stdio[3] as Readable),
    text(child.stderr!),
    once(child, "close"),
  ]);
  assert.ok(proof.test(output), `It did not print ${proof}: ${(output + errors).slice(-500)}`);
  return Number(cpu);
}

function commandCase(name: string, sizes: number[], unit: string, runOf: (size: number) => Run | Promise<Run>): Case {
  return {
    name,
    sizes,
    unit,
    budgetMs: SECOND_MS,
    measure: async (size) => ({ ms: await cpuOfCommand(await runOf(size)) }),
  };
}

/** Records the game, and gives the arguments that replay it. */
async function replayOf(folder: string): Promise<string[]> {
  const file = join(newFolder(), "room.jsonl");
  await record(file, await loadGame(folder), RECORDED_SECONDS);
  return ["replay", file, `--module=${folder}`];
}

const ON_A_GAME: Record<string, (folder: string) => Run | Promise<Run>> = {
  serve: (folder) => [["serve", folder, "--port=0", "--no-state", "--drain-seconds=0"], HOSTING],
  check: (folder) => [["check", folder], /Checked [\d,]{2,} files: 0 errors, 0 warnings/],
  test: (folder) => [["test", folder], /^[1-9]\d* passed, 0 failed/m],
  types: (folder) => [["types", folder, "--out=game.d.ts"], /Wrote/],
  explore: (folder) => [["explore", folder, `--steps=${EXPLORED_STEPS}`, "--threads=1"], /Explored [1-9][\d,]+ steps/],
  replay: async (folder) => [await replayOf(folder), /Replayed 300 ticks with 4 players. Every hash matches/],
  "replay serve": async (folder) => [[...(await replayOf(folder)), "--serve", "--port=0"], INDEXED],
};

const gameOf = bySize((kinds) => writeGame({ kinds }));
const storeOf = bySize((count) => writeCharacters(GAME, count, { kind: "player", map: "east" }));
const oneFile = (name: string, content: string) => join(writeFiles(newFolder(), { [name]: content }), name);

/** Each gives the arguments after the game. A character is found by its name, which is the slowest way. */
const ON_CHARACTERS: Record<string, (count: number) => Run> = {
  list: (count) => [[], new RegExp(`hero${count - 1}`)],
  show: () => [["hero0"], /"name": "hero0"/],
  edit: () => [["hero0", "gold=7"], /Changed/],
  export: (count) => [[], new RegExp(`hero${count - 1}`)],
  import(count) {
    const lines = Array.from({ length: count / 10 }, (_, index) =>
      JSON.stringify({
        id: `${index}`.padStart(32, "0"),
        format: 1,
        kind: "player",
        params: {},
        map: "east",
        login: "",
        epoch: 0,
      }),
    );
    return [[oneFile("export.jsonl", lines.join("\n"))], new RegExp(`Imported ${count / 10} of`)];
  },
  delete: () => [["hero1"], /Deleted/],
};

const cases: Case[] = [
  commandCase("--version", [1], "", () => [["--version"], /^\d+\.\d+/]),
  commandCase("init", [1], "", () => [["init", "copy", "--template=realm"], /Wrote a game/]),
  commandCase("csharp", [1], "", () => [["csharp", "--out=."], /Wrote/]),
  // Its server and its bots are other processes, which bench:rooms measures.
  commandCase("loadtest", [1], "", () => [
    ["loadtest", REALM, "--clients=2", "--seconds=0.5", "--warmup=0"],
    /Clients +2/,
  ]),
  ...Object.entries(ON_A_GAME).flatMap(([name, runOf]) => [
    commandCase(`${name} realm`, [1], "", () => runOf(REALM)),
    commandCase(name, sizesFrom(10), "kinds", (kinds) => runOf(gameOf(kinds))),
  ]),
  commandCase("diagram", sizesFrom(9), "states", (states) => [
    ["diagram", oneFile("ring.yaml", ringMachine(states))],
    new RegExp(`step${states - 1}`),
  ]),
  commandCase("import", sizesFrom(9), "states", (states) => [
    ["import", oneFile("Ring.controller", ringController(states))],
    new RegExp(`step${states - 1}`, "i"),
  ]),
  ...Object.entries(ON_CHARACTERS).map(([name, runOf]) =>
    commandCase(`characters ${name}`, sizesFrom(30), "characters", (count) => {
      const [args, proof] = runOf(count);
      return [["characters", name, gameOf(10), ...args, `--state=${storeOf(count)}`], proof];
    }),
  ),
];

/** The commands that the help of `parent` lists. */
function commandsOf(...parent: string[]): string[] {
  const help = execFileSync(process.execPath, [fileURLToPath(CLI), ...parent, "--help"], { encoding: "utf8" });
  const listed = help.split("Commands:")[1].matchAll(/^ {2}(?!help)(\w+)/gm);
  return Array.from(listed, ([, name]) => [...parent, name].join(" "));
}

const names = commandsOf().flatMap((name) => (name === "characters" ? commandsOf(name) : name));
assertCovered(
  "command",
  names,
  cases.map(({ name }) => name),
);

export const commands: Group = {
  title: "the CPU of the whole process. A game has 1,000 tiles and 5 NPCs for each kind",
  cases,
};
