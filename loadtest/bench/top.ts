// The world from above under 64 real clients: a crowd beside the arena's, and followers in a maze beside chasers.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describeHardware } from "../hardware.js";
import { measure } from "../measure.js";
import { startServer } from "../processes.js";
import { figure } from "../table.js";

const CLI = fileURLToPath(new URL("../../src/cli/main.js", import.meta.url));
const ARENA = fileURLToPath(new URL("../../../rooms/arena", import.meta.url));
const SECONDS = Number(process.argv[2] ?? 20);
const TILE = 32;

interface Plan {
  columns: number;
  rows: number;
  isWall(column: number, row: number): boolean;
  npc: object;
  range: number;
}

const player = {
  id: "player",
  params: { hp: 100, fire: false },
  states: {
    walking: {
      physics: [{ move: 180 }],
      transitions: [{ when: "fire", cooldown: "0.3s", do: [{ shoot: { damage: 0, speed: 600, range: 480 } }] }],
    },
  },
};

const scratch = mkdtempSync(join(tmpdir(), "tickstate-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

function writeGame(name: string, { columns, rows, isWall, npc, range }: Plan): string {
  const data = Array.from({ length: columns * rows }, (_, i) => Number(isWall(i % columns, Math.floor(i / columns))));
  const layers = [{ type: "tilelayer", name: "Walls", width: columns, height: rows, data }];
  const tilesets = [{ firstgid: 1, name: "tiles", tilecount: 1 }];
  const map = {
    orientation: "orthogonal",
    width: columns,
    height: rows,
    tilewidth: TILE,
    tileheight: TILE,
    tilesets,
    layers,
  };
  const spawns = [];
  for (let column = 3; column < columns - 4; column += 12) {
    for (let row = 3; row < rows - 4; row += 6) {
      const [x, y] = [column * TILE, row * TILE];
      spawns.push(
        {
          kind: "npc",
          x,
          y,
          path: [
            { x: x + 120, y: y + 70 },
            { x: x - 40, y: y + 50 },
            { x, y },
          ],
        },
        { kind: "player", x, y },
      );
    }
  }
  const room = {
    world: "top",
    map: "map.tmj",
    solid: ["Walls"],
    buttons: { fire: ["KeyJ"] },
    // With a small view the map is not repeated, so all followers are near the players.
    ...(range > 400 && { view: { width: 640, height: 640 } }),
    player: { machine: "player.json", height: 24 },
    npcs: { npc: { machine: "npc.json", height: 24, range } },
    spawns,
  };
  const folder = join(scratch, name);
  mkdirSync(folder);
  for (const [file, content] of Object.entries({
    "room.json": room,
    "map.tmj": map,
    "player.json": player,
    "npc.json": { id: "npc", ...npc },
  })) {
    writeFileSync(join(folder, file), JSON.stringify(content));
  }
  return folder;
}

const wander = writeGame("wander", {
  columns: 100,
  rows: 20,
  isWall: (column, row) => column % 12 === 9 && row % 6 < 2,
  range: 400,
  npc: {
    params: { hp: 50, arrived: true, distance: 9999 },
    states: {
      rest: { transitions: [{ to: "walk", after: "1.5s..3s" }] },
      walk: { enter: [{ patrol: 60 }], transitions: [{ to: "rest", when: "arrived or distance < 20" }] },
    },
  },
});

/** Rooms of 6 by 6 tiles, with a doorway in some of their walls. */
function maze(action: string): string {
  const isDoorway = (along: number, across: number) =>
    along % 6 > 1 && along % 6 < 5 && (Math.floor(along / 6) + across / 6) % 2 === 0;
  return writeGame(action, {
    columns: 60,
    rows: 60,
    isWall: (column, row) =>
      (column % 6 === 0 && !isDoorway(row, column)) || (row % 6 === 0 && !isDoorway(column, row)),
    range: 800,
    npc: { states: { hunt: { update: [{ [action]: 120 }] } } },
  });
}

async function cpuOf(folder: string, game: string, npcs: number): Promise<number> {
  const args = ["serve", folder, "--port=0", `--npcs=${npcs}`, "--seed=1", "--overload-seconds=0"];
  const plan = { label: game, game, clients: 64, rooms: 1, seconds: SECONDS, warmup: 6, seed: 1, predict: true };
  const { server, errors, inView } = await measure(await startServer(CLI, args), plan, () => {});
  if (errors.length > 0) throw new Error(errors[0]);
  console.log(
    `${game}: ${figure(npcs)} NPCs, ${figure(inView)} in a view, ${figure(server!.cpuMsPerTick, 2)} ms of CPU a tick`,
  );
  return server!.cpuMsPerTick!;
}

console.log(describeHardware());
// Each pair runs at once, so that other load on the machine slows both alike.
const [above, arena] = await Promise.all([cpuOf(wander, "wander", 100_000), cpuOf(ARENA, "arena", 100_000)]);
console.log(`From above, a crowd costs ${figure(above / arena, 2)} times the arena's.`);
const [follow, chase] = await Promise.all([cpuOf(maze("follow"), "follow", 500), cpuOf(maze("chase"), "chase", 500)]);
console.log(`Following costs ${figure(follow / chase, 2)} times chasing.`);
