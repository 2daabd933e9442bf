// The memory that each further NPC of the arena takes: the slope between a smaller and a larger world.
import { fileURLToPath } from "node:url";
import { loadGame } from "../../src/content/index.js";
import { World } from "../../src/world/index.js";
import { describeHardware } from "../hardware.js";
import { figure, formatTable } from "../table.js";

const ARENA = fileURLToPath(new URL("../../../rooms/arena", import.meta.url));
const SIZES = [200_000, 1_000_000];
const PLAYERS = 64;
const TICKS = 150;
/** Jump, charge and fire. */
const BUTTONS = 0b1110;

const rules = await loadGame(ARENA);

async function bytesInUse(): Promise<number> {
  // The memory of a typed array is given back a little after the collection that finds it unused.
  for (let round = 0; round < 3; round++) {
    gc!();
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

/** Players run and fight, so that what only hunters and the alerted need is counted too. */
async function measure(npcs: number): Promise<{ npcs: number; bytes: number }> {
  const world = new World(rules, { seed: 1, npcs });
  const names = Array.from({ length: PLAYERS }, (_, seat) => `player${seat}`);
  for (const name of names) world.join(name);
  for (let tick = 0; tick < TICKS; tick++) {
    const buttons = tick % 30 < 20 ? BUTTONS : 0;
    world.step(names.map((name, seat) => [name, { moveX: seat % 2 ? 1 : -1, buttons }]));
  }
  const bytes = await bytesInUse();
  // Reading the world here keeps it alive while it is measured.
  return { npcs: world.npcCount, bytes };
}

const small = await measure(SIZES[0]);
const large = await measure(SIZES[1]);
console.log(describeHardware());
console.log(
  formatTable([
    ["NPCs", "Memory in use, MB"],
    ...[small, large].map(({ npcs, bytes }) => [figure(npcs), figure(bytes / 1e6, 1)]),
  ]),
);
console.log(`Each further NPC takes ${figure((large.bytes - small.bytes) / (large.npcs - small.npcs), 1)} bytes.`);
