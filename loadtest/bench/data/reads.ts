// What it costs to read a map, a table and another entity, beside a param; and the memory of an empty list or map.
import { defineMachine, type MachineDefinition, Population } from "../../../src/fsm/index.js";
import type { Table } from "../../../src/fsm/internal.js";
import { World } from "../../../src/world/index.js";
import { compileRules, type GameData, Tile } from "../../../src/world/internal.js";
import { describeHardware } from "../../hardware.js";
import { figure, formatTable } from "../../table.js";

const NPCS = 10_000;
const ROUNDS = 15;
const TICKS = 20;
/** A machine with this many reads is timed beside one with a single read, which gives the cost of each further one. */
const MANY = 17;
const KEYS = Array.from({ length: 200 }, (_, index) => `item${index}`);
const READS = ["hp", "purse.gold", "bag[item]", "items[item].price", "friend.hp"];

const items: Table = {
  key: "id",
  keys: KEYS,
  columns: [{ name: "price", type: "number", values: KEYS.map((_, index) => index) }],
  isPublic: false,
};

/** Each NPC is awake, and in each tick tests `read` so many times. */
function worldOf(read: string, times: number): World {
  const definition: MachineDefinition = {
    id: "reader",
    params: {
      hp: 5,
      n: 0,
      friend: 0,
      item: "",
      purse: { map: "number", initial: { gems: 1, gold: 2, keys: 3 } },
      bag: { map: "number", initial: Object.fromEntries(KEYS.map((key) => [key, 1])) },
    },
    enter: [{ set: { friend: `random(1, ${NPCS})`, item: "draw(items)" } }],
    update: [{ set: { n: "n + 1" } }],
    transitions: Array.from({ length: times }, (_, index) => ({ when: `${read} < ${-1 - index}` })),
  };
  const body = { width: 16, height: 16, range: 100, look: {} };
  const data = {
    name: "reads",
    tickRate: 30,
    gravity: 0,
    world: "top",
    buttons: ["cancel"],
    view: { width: 1600, height: 1400 },
    map: { columns: 100, rows: 100, tileWidth: 32, tileHeight: 32, runs: [Tile.Empty, 10_000] },
    kinds: [
      { name: "player", definition: { id: "player" }, ...body },
      { name: "reader", definition, ...body },
    ],
    spawns: [],
    tables: { items },
  };
  const world = new World(compileRules(data as unknown as GameData));
  world.spawn("reader", NPCS, 1600, 1600);
  return world;
}

function nanosecondsPerNpc(world: World): number {
  const start = process.cpuUsage();
  for (let tick = 0; tick < TICKS; tick++) world.step();
  const { user, system } = process.cpuUsage(start);
  return (1000 * (user + system)) / TICKS / NPCS;
}

function bytesOfMillion(params: MachineDefinition["params"]): number {
  const used = () => {
    gc!();
    return process.memoryUsage().heapUsed;
  };
  const before = used();
  const population = new Population(defineMachine({ id: "m", params }), { capacity: 1_000_000 });
  for (let i = 0; i < 1_000_000; i++) population.spawn();
  return (used() - before) / population.size;
}

const worlds = READS.map((read) => [worldOf(read, 1), worldOf(read, MANY)]);
const rounds = Array.from({ length: ROUNDS }, () => worlds.map((pair) => pair.map(nanosecondsPerNpc)));
// The least of the rounds is the one that other processes disturbed least.
const costs = READS.map((_, index) => {
  const [one, many] = [0, 1].map((side) => Math.min(...rounds.map((round) => round[index][side])));
  return [one, (many - one) / (MANY - 1)];
});
console.log(describeHardware());
console.log(
  formatTable([
    ["Read", "An NPC's tick, ns", "over a param's", "Each further test, ns", "over a param's"],
    ...READS.map((read, index) => [
      read,
      ...costs[index].flatMap((cost, i) => [figure(cost, 1), figure(cost / costs[0][i], 2)]),
    ]),
  ]),
);
const empty = (bytesOfMillion({ a: { list: "number" }, b: { map: "number" } }) - bytesOfMillion({})) / 2;
console.log(`An empty list or map takes ${figure(empty, 1)} bytes.`);
