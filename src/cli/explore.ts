import { accessSync, constants, existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, resolve } from "node:path";
import type { SourceLocation } from "../content/internal.js";
import { type Exploration, explore, type Finding, type Progress, writeFindings } from "../explore/index.js";
import { oneLine, quote } from "../fsm/internal.js";
import { ReportedFailure } from "./failure.js";
import { isFolder, plural } from "./files.js";

const DEFAULT_SECONDS = 60;
const SECONDS_BETWEEN_REPORTS = 2;
const MIB = 1024 * 1024;

interface Flags {
  seconds?: number;
  steps?: number;
  seed: number;
  out: string;
  map?: string;
  bot: boolean;
  threads?: number;
  memory: number;
}

const whole = (count: number) => count.toLocaleString("en-US");
const print = (text: string) => console.log(oneLine(text));
const at = (location?: Partial<SourceLocation>) => (location?.file ? `${location.file}:${location.line}: ` : "");

export async function exploreGame(folder: string, flags: Flags): Promise<void> {
  const { steps, seconds = steps ? undefined : DEFAULT_SECONDS, threads = availableParallelism() } = flags;
  assertWritable(flags.out);
  // The first Ctrl+C ends the search, and what it has found is still reported.
  let isInterrupted = false;
  const interrupt = () => (isInterrupted = true);
  process.once("SIGINT", interrupt);
  const show = progressPrinter();
  const onProgress = (progress: Progress) => {
    show(progress);
    return isInterrupted;
  };
  const options = { ...flags, folder, seconds, threads, maxBytes: flags.memory * MIB, onProgress };
  const result = await explore(options).finally(() => process.off("SIGINT", interrupt));

  const { subject, findings, missedGoals } = result;
  const files = await writeFindings(subject, findings, flags.out);
  printCoverage(result);
  if (subject.otherMaps.length > 0) {
    const others = subject.otherMaps.map((name) => quote(name)).join(", ");
    print(`Only the map ${quote(subject.rules.data.mapName)} was explored. Add --map for ${others}.`);
  }
  if (result.botProblem)
    print(`The game's bot was left out, because it cannot play without a server: ${result.botProblem}`);
  for (const { name, count } of result.escapes)
    print(`ok   neverStuck ${quote(name)}: found a way on from ${plural(count, "world")}`);
  findings.forEach((finding, index) => printFinding(finding, files[index]));
  for (const { name, location, message } of missedGoals) {
    print(`FAIL ${at(location)}reach ${quote(name)} was not reached`);
    print(`     ${message}`);
  }
  const hasCode = Object.values(subject.rules.code ?? {}).some(Boolean);
  if (files.length > 0)
    print(`To watch one: npx tickstate replay ${files[0]} --serve${hasCode ? ` --module ${folder}` : ""}`);
  const failures = findings.filter(({ kind }) => kind !== "reach").length + missedGoals.length;
  print(`Explored ${whole(result.steps)} steps with seed ${flags.seed}: ${plural(failures, "finding")}.`);
  if (failures > 0) throw new ReportedFailure();
}

/** It is made only once there is something to write, which may be an hour from now. */
function assertWritable(folder: string): void {
  let nearest = resolve(folder);
  while (!existsSync(nearest)) nearest = dirname(nearest);
  if (!isFolder(nearest)) throw new Error(`${nearest} is not a folder. Name another with --out.`);
  accessSync(nearest, constants.W_OK);
}

/** Progress goes to stderr, so that stdout is the same for the same seed and steps. */
function progressPrinter(): (progress: Progress) => void {
  let [shownAt, shownEvents] = [0, 0];
  return ({ seconds, steps, facts, places, snapshotBytes, events }) => {
    if (seconds - shownAt < SECONDS_BETWEEN_REPORTS && events.length === shownEvents && shownAt > 0) return;
    [shownAt, shownEvents] = [seconds, events.length];
    const goals = events.filter(({ kind }) => kind === "reach").length;
    console.error(
      `${seconds.toFixed(0)} s: ${whole(steps)} steps, ${whole(facts)} facts, ${whole(places)} places, ` +
        `${(snapshotBytes / MIB).toFixed(1)} MiB of saved worlds, ${plural(goals, "goal")} reached, ` +
        plural(events.length - goals, "finding"),
    );
  };
}

function printCoverage({ coverage: { states, transitions, missed } }: Exploration): void {
  print(
    `Reached ${states.reached} of ${states.all} states and ${transitions.reached} of ${transitions.all} transitions.`,
  );
  for (const { what, ...location } of missed) print(`     ${at(location)}not reached: ${what}`);
}

function printFinding({ kind, name, location, message, tick, repeats }: Finding, file: string): void {
  const titles = {
    reach: `reach ${quote(name)} is reached`,
    always: `always ${quote(name)} is broken`,
    neverStuck: `neverStuck ${quote(name)} seems stuck`,
    fault: "a fault",
    limit: "a limit is met",
    wall: "a body is in a wall",
    restore: "a restored world differs",
  };
  print(`${kind === "reach" ? "ok  " : "FAIL"} ${at(location)}${titles[kind]} at tick ${tick}`);
  if (message) print(`     ${kind === "always" ? "This is false: " : ""}${message}`);
  if (!repeats)
    print("     It did not happen again from the start, so the game depends on something that is not saved.");
  print(`     ${file}`);
}
