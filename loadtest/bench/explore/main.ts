// How soon `tickstate explore` wins the shipped games and finds planted faults, beside random play.
// Arguments: the steps that each search may take, and then any words of which a case's name must have one.
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { explore, type Progress } from "../../../src/explore/index.js";
import { type Fault, FAULTS } from "./faults.js";

const ROOT = fileURLToPath(new URL("../../../..", import.meta.url));
const GOALS: Fault[] = [
  { name: "Goal: the dice are played to the end", game: "dice", edits: [], shownBy: "reach" },
  { name: "Goal: the raid is won", game: "raid", edits: [], shownBy: "reach" },
];

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** The copy is inside the package, where a game's code can import it. */
function plant({ game, edits }: Fault, scratch: string): string {
  const folder = join(scratch, game);
  rmSync(folder, { recursive: true, force: true });
  cpSync(join(ROOT, "rooms", game), folder, { recursive: true });
  for (const [file, before, after] of edits) {
    const text = readFileSync(join(folder, file), "utf8");
    if (!text.includes(before)) throw new Error(`rooms/${game}/${file} no longer has: ${before}`);
    writeFileSync(join(folder, file), text.replace(before, after));
  }
  return folder;
}

/** Random play is given the steps, and also at least the seconds that the guided search took. */
async function measure(folder: string, { shownBy }: Fault, steps: number, guidedSeconds?: number) {
  const start = cpuSeconds();
  const isGuided = guidedSeconds === undefined;
  const isShown = ({ kind, name }: Progress["events"][number]) => `${kind} ${name}`.startsWith(shownBy);
  let seconds = 0;
  const onProgress = (progress: Progress) => {
    seconds = cpuSeconds() - start;
    return progress.events.some(isShown) || (progress.steps >= steps && seconds >= (guidedSeconds ?? 0));
  };
  const settings = { seed: 1, bot: false, threads: 1, maxBytes: 2 ** 28, shrinks: false };
  const result = await explore({ folder, isGuided, onProgress, ...settings });
  const effort = `${result.steps.toLocaleString("en-US")} steps, ${seconds.toFixed(1)} s`;
  const outcome = result.findings.some(isShown) ? effort : `not in ${effort}`;
  return { seconds, cells: `${outcome} | ${Math.round(100 * result.steppingShare)}%` };
}

const [steps = "1000000", ...words] = process.argv.slice(2);
mkdirSync(join(ROOT, "dist/scratch"), { recursive: true });
const scratch = mkdtempSync(join(ROOT, "dist/scratch/explore-"));
try {
  console.log("Seconds are of CPU, on one thread.\n\n| Case | Game | Guided | Stepping | Random | Stepping |");
  for (const one of [...GOALS, ...FAULTS]) {
    if (words.length > 0 && !words.some((word) => `${one.game} ${one.name}`.includes(word))) continue;
    const folder = plant(one, scratch);
    const guided = await measure(folder, one, Number(steps));
    const random = await measure(folder, one, Number(steps), guided.seconds);
    console.log(`| ${one.name} | ${one.game} | ${guided.cells} | ${random.cells} |`);
  }
} finally {
  rmSync(scratch, { recursive: true });
}
