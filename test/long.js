// Runs the properties on fresh seeds until one fails or the time is up: npm run test:long -- [minutes]
import { spawnSync } from "node:child_process";
import { randomInt } from "node:crypto";
import { fileURLToPath } from "node:url";
import { ROOT } from "./support/files.js";

const FILES = [
  "test/fsm/properties.test.js",
  "test/world/any-game.test.js",
  "test/sync/views.test.js",
  "test/characters/custody.test.js",
];
/** The titles of the suites of properties begin with this. */
const TITLES = "^Any ";
/** A round takes seconds, and shrinking a failure may take minutes. Longer than this is a hang. */
const ROUND_LIMIT_MS = 600_000;
const MOCHA = fileURLToPath(import.meta.resolve("mocha/bin/mocha.js"));

const minutes = Number(process.argv[2] ?? 10);
if (!(minutes > 0)) {
  console.error(`Give the minutes as a number above 0, not "${process.argv[2]}".`);
  process.exit(2);
}

const end = Date.now() + minutes * 60_000;
let rounds = 0;
do {
  const seed = randomInt(2 ** 31);
  const { status, stdout, stderr, error } = spawnSync(
    process.execPath,
    [MOCHA, ...FILES, "--grep", TITLES, "--fail-zero", "--timeout", "0"],
    { cwd: ROOT, env: { ...process.env, PROPERTY_SEED: seed }, encoding: "utf8", timeout: ROUND_LIMIT_MS },
  );
  if (status !== 0) {
    console.error(stdout, stderr, error?.message ?? "");
    console.error(`Seed ${seed} failed. To run it again:\nPROPERTY_SEED=${seed} npx mocha ${FILES.join(" ")}`);
    process.exit(1);
  }
  console.log(`Round ${++rounds} passed, with seed ${seed}.`);
} while (Date.now() < end);
