// How soon `tickstate explore` wins the shipped games and finds planted faults, beside random play.
// Arguments: the steps that each search may take, and then any words of which a case's name must have one.
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { explore } from "../../../src/explore/index.js";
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

async function measure(folder: string, { shownBy }: Fault, steps: number, isGuided: boolean): Promise<string> {
  const start = cpuSeconds();
  let [isFound, seconds] = [false, 0];
  const result = await explore({
    ...{ folder, steps, isGuided, seed: 1, bot: false, threads: 1, maxBytes: 2 ** 28, shrinks: false },
    onProgress({ events }) {
      seconds = cpuSeconds() - start;
      return (isFound = events.some(({ kind, name }) => `${kind} ${name}`.startsWith(shownBy)));
    },
  });
  isFound ||= result.findings.some(({ kind, name }) => `${kind} ${name}`.startsWith(shownBy));
  const effort = `${result.steps.toLocaleString("en-US")} steps, ${seconds.toFixed(1)} s`;
  return `${isFound ? effort : `not in ${effort}`} | ${Math.round(100 * result.steppingShare)}%`;
}

const [steps = "3000000", ...words] = process.argv.slice(2);
mkdirSync(join(ROOT, "dist/scratch"), { recursive: true });
const scratch = mkdtempSync(join(ROOT, "dist/scratch/explore-"));
try {
  console.log("Seconds are of CPU, on one thread.\n\n| Case | Game | Guided | Stepping | Random | Stepping |");
  for (const one of [...GOALS, ...FAULTS]) {
    if (words.length > 0 && !words.some((word) => `${one.game} ${one.name}`.includes(word))) continue;
    const folder = plant(one, scratch);
    const guided = await measure(folder, one, Number(steps), true);
    console.log(`| ${one.name} | ${one.game} | ${guided} | ${await measure(folder, one, Number(steps), false)} |`);
  }
} finally {
  rmSync(scratch, { recursive: true });
}
