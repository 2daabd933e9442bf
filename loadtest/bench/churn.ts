// A room that spawns and despawns 1,000 NPCs a second in a player's view, for ten minutes of its own time.
import { compileRules, type GameData, type Kind } from "../../src/world/internal.js";
import { describeHardware } from "../hardware.js";
import { figure, formatTable } from "../table.js";
import { joinSession, openSession } from "./session.js";

const TICK_RATE = 25;
const SPAWNED_A_TICK = 40;
const MINUTES = 10;

function kind(name: string, definition: Omit<Kind["definition"], "id">): Kind {
  return { name, definition: { id: name, ...definition }, width: 24, height: 24, range: 400, look: {} };
}

const data: GameData = {
  name: "churn",
  tickRate: TICK_RATE,
  patchEvery: 2,
  maxPlayers: 1,
  gravity: 1800,
  view: { width: 1600, height: 1400 },
  buttons: ["cancel"],
  keys: {},
  map: { columns: 100, rows: 9, tileWidth: 32, tileHeight: 32, runs: [0, 800, 1, 100] },
  kinds: [
    kind("player", { states: { idle: {} } }),
    kind("nest", {
      states: { idle: { update: [{ spawn: { kind: "imp", count: SPAWNED_A_TICK, dx: "random(-1500, 1500)" } }] } },
    }),
    kind("imp", {
      states: { walk: { enter: [{ patrol: 60 }], transitions: [{ after: "0.5s..1.5s", do: ["despawn"] }] } },
    }),
  ],
  spawns: ["player", "nest"].map((name) => ({ kind: name, x: 1600, y: 256 })),
};

const session = await openSession(compileRules(data));
let bytes = 0;
const { client } = joinSession(session, "watcher", ({ length }) => (bytes += length));

function tick(): void {
  session.tick();
  if (session.world.tick % data.patchEvery !== 0) return;
  session.beforePatch(() => false);
  session.serializer.applyPatches([client], session.state, { sNow: 0 });
}

const rows = [["minute", "NPCs", "kB sent a second", "CPU a tick, ms", "memory, MB"]];
for (let minute = 1; minute <= MINUTES; minute++) {
  const start = process.cpuUsage();
  bytes = 0;
  for (let ticks = 0; ticks < 60 * TICK_RATE; ticks++) tick();
  const { user, system } = process.cpuUsage(start);
  globalThis.gc!();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  const counts = [minute, session.world.npcCount, bytes / 60_000].map((count) => figure(count));
  rows.push([
    ...counts,
    figure((user + system) / 1000 / (60 * TICK_RATE), 2),
    figure((heapUsed + arrayBuffers) / 1e6, 1),
  ]);
}
console.log(`${describeHardware()}\n${formatTable(rows)}`);
