// A thousand NPCs set off in one tick across a large map. It prints the longest tick, and how late the last one starts.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadGame } from "../../../src/content/index.js";
import { World } from "../../../src/world/index.js";
import { describeHardware } from "../../hardware.js";
import { figure, formatTable } from "../../table.js";
import { writeMarch } from "./games.js";

const COUNT = 1000;
const TICKS = 900;

const scratch = mkdtempSync(join(tmpdir(), "tickstate-ways-"));
const rules = await loadGame(writeMarch(scratch, COUNT)).finally(() => rmSync(scratch, { recursive: true }));
const world = new World(rules, { seed: 1 });
let standing = Array.from({ length: COUNT }, (_, index) => world.entity(`walker-${index}`)!);
for (const { id, x, y } of standing) world.fire(id, "go", { x, y });

const times: number[] = [];
const starts: number[] = [];
for (let tick = 1; tick <= TICKS; tick++) {
  const start = performance.now();
  world.step();
  times.push(performance.now() - start);
  standing = standing.filter(({ id, x, y }) => world.entity(id)!.x === x && world.entity(id)!.y === y);
  while (starts.length < COUNT - standing.length) starts.push(tick);
}
times.sort((a, b) => a - b);
console.log(describeHardware());
console.log(
  formatTable([
    ["Set off", `${starts.length} of ${COUNT}`],
    ["Half of them by tick", String(starts[starts.length >> 1])],
    ["The last in tick", String(starts.at(-1))],
    ["Median tick, ms", figure(times[TICKS >> 1], 2)],
    ["Ticks over 33 ms", String(times.filter((ms) => ms > 1000 / 30).length)],
    ["Longest tick, ms", figure(times[TICKS - 1], 1)],
  ]),
);
